# 23.9. The negotiator aborts five times in a row, each time soon after it starts. Jobs that have a slot go on.
three_nodes
submit alice executable=s.sh 'arguments=5 0' 'queue 12'
for _ in 1 2 3 4 5; do await pgrep -x condor_negotiat; sleep 3; kill -ABRT "$(pgrep -x condor_negotiat)"; sleep 1; done
await pgrep -x condor_negotiat; await queue_is_done; sleep 20; truth
