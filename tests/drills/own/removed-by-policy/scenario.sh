# 23.9. The site removes jobs that run for over 15 s. bob's nine need 100 s, and alice's are short.
configure 'SYSTEM_PERIODIC_REMOVE = JobStatus == 2 && time() - JobCurrentStartDate > 15'
three_nodes
submit alice executable=s.sh 'arguments=2 0' 'queue 10'
submit bob executable=s.sh 'arguments=100 0' 'queue 9'
await queue_is_done; sleep 30; truth
