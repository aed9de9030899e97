# 25.14. ep1's execute folder is removed while the node runs, so no starter there can make a scratch folder.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=1 0' 'queue 6'; done
await queue_is_done; sleep 3
rm -rf /var/nodes/ep1/execute
for user in alice bob; do submit $user executable=s.sh 'arguments=6 0' 'queue 20'; done
await queue_is_done; await queue_is_done; sleep 30; truth
