# 25.14. The schedd is killed once with SIGKILL under six jobs. The master starts it again, and they all reconnect.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=50 0' 'queue 3'; done
await sh -c '[ "$(pgrep -c -f "sleep 50$")" = 6 ]'; sleep 5
kill -KILL "$(pgrep -x condor_schedd)"; sleep 15
await queue_is_done; sleep 30; truth
