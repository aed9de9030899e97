# 25.14. A new SYSTEM_PERIODIC_HOLD has its comparison the wrong way round, and holds both users' 60 jobs.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=1 0' 'queue 4'; done
await queue_is_done
configure 'SYSTEM_PERIODIC_HOLD = RequestMemory < 64000'; sleep 3
for user in alice bob; do submit $user executable=s.sh 'arguments=30 0' 'queue 30'; done
await queue_is_done; sleep 30; truth
