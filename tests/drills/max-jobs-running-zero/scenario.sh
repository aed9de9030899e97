# 23.9. MAX_JOBS_RUNNING was left at 0 after maintenance, so the schedd starts nothing.
configure MAX_JOBS_RUNNING=0; sleep 5
for _ in 1 2 3; do for user in alice bob; do submit $user executable=s.sh arguments=1 'queue 2'; done; sleep 45; done
truth
