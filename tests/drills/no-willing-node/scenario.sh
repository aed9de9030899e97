# 23.9. A change of policy sets START to false on every node, so jobs wait beside free slots.
three_nodes
for user in alice bob; do submit $user executable=s.sh arguments=3 'queue 4'; done; await queue_is_done
configure START=false; for name in ep1 ep2 ep3; do kill -HUP $(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/$name/log/StartLog); done; sleep 8
for _ in $(seq 9); do for user in alice bob; do submit $user executable=s.sh arguments=3 'queue 3'; done; sleep 15; done >/dev/null
truth; condor_status -af Name State Start | sed 's/^/truth: /'
