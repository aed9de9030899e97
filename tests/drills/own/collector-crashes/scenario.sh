# 25.14. The collector crashes four times with SIGSEGV. Jobs that run are not touched.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=25 0' 'queue 6'; done
sleep 8
for _ in 1 2 3 4; do await pgrep -x condor_collecto; sleep 3; kill -SEGV "$(pgrep -x condor_collecto)"; sleep 1; done
await pgrep -x condor_collecto; await queue_is_done; await queue_is_done; sleep 30; truth
