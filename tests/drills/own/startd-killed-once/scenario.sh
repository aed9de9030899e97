# 25.14. ep2's startd crashes once with SIGSEGV under two jobs. They start again, and the other four are not touched.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=35 0' job_lease_duration=20 'queue 3'; done
await sh -c '[ "$(pgrep -c -f "sleep 35$")" = 6 ]'; sleep 12
kill -SEGV "$(grep -o 'PID = [0-9]*' /var/nodes/ep2/log/StartLog | tail -1 | cut -d' ' -f3)"
await queue_is_done; await queue_is_done; sleep 30; truth
