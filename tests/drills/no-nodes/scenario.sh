# 25.14. The only startd is turned off for maintenance and forgotten, so both users' jobs wait in a pool with no slots.
for user in alice bob; do submit $user executable=s.sh arguments=2 'queue 2'; done; await queue_is_done
condor_off -daemon startd; sleep 4
for _ in $(seq 9); do for user in alice bob; do submit $user executable=s.sh arguments=3 'queue 2'; done; sleep 15; done >/dev/null
truth
