# 23.9. Nothing is wrong. Two licences serve a queue of jobs in turn, and later the negotiator is stopped with the queue empty.
configure MATLAB_LIMIT=2 CLAIM_WORKLIFE=0; sleep 5
submit alice executable=s.sh arguments=28 concurrency_limits=matlab 'queue 8'
submit bob executable=s.sh arguments=1 'queue 2'
sleep 100; await queue_is_done; sleep 10
condor_off -daemon negotiator; sleep 130
truth
