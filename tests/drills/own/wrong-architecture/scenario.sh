# 23.9. bob's program was built for another processor, so none of his 25 jobs can start. alice's run on every node.
three_nodes
su bob -c 'cd ~/w; cp /bin/true arm; printf "\267" | dd of=arm bs=1 seek=18 conv=notrunc status=none'
submit alice executable=s.sh 'arguments=2 0' 'queue 15'
submit bob executable=arm 'queue 25'
await queue_is_done; await queue_is_done; sleep 30; truth
