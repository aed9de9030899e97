# 25.14. ep1's USER_JOB_WRAPPER names a file that is not there.
EP1=USER_JOB_WRAPPER=/opt/site/wrapper three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=5 0' 'queue 20'; done
await queue_is_done; await queue_is_done; sleep 30; truth
