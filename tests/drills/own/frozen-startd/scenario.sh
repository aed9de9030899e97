# 25.14. ep1's startd stops answering but does not exit. The other nodes do the work.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=6 0' 'queue 40'; done; sleep 12
kill -STOP "$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/ep1/log/StartLog)"
sleep 155; truth
