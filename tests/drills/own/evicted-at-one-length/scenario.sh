# 25.14. The nodes evict any job after 20 s. alice's five need 300 s and never finish. bob's are short.
configure 'use POLICY : Preempt_If_Runtime_Exceeds(20)' POLLING_INTERVAL=1; sleep 3
three_nodes
submit bob executable=s.sh 'arguments=2 0' 'queue 8'
submit alice executable=s.sh 'arguments=300 0' 'queue 5'
sleep 95; configure START=false; condor_reconfig -all; sleep 55; truth
