# 25.14. The collector is turned off and forgotten, and jobs that are submitted afterwards wait beside free slots.
configure CLAIM_WORKLIFE=0
submit alice executable=s.sh arguments=1 'queue 2'; await queue_is_done; sleep 3
condor_off -daemon collector; sleep 5
for _ in 1 2 3 4; do submit bob executable=s.sh arguments=1 'queue 3'; sleep 35; done
truth
