# 25.14. MAX_JOBS_SUBMITTED is set to a word. The schedd dies of it on the reload, and again at every start.
submit alice executable=s.sh 'arguments=1 0' 'queue 4'; await queue_is_done
configure 'MAX_JOBS_SUBMITTED = unlimited'; sleep 85; truth
