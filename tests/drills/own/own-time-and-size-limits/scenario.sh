# 25.14. alice's six jobs outlast their allowed_execute_duration, and bob's five exceed their max_transfer_output_mb.
three_nodes
submit alice executable=s.sh 'arguments=100 0' allowed_execute_duration=10 'queue 6'
submit bob executable=big.sh max_transfer_output_mb=1 'queue 5'
submit bob executable=s.sh 'arguments=1 0' 'queue 6'
await queue_is_done; sleep 30; truth
