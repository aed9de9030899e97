# 23.9. The collector no longer allows startds to advertise, so the nodes drop out of the pool.
three_nodes
submit alice executable=s.sh 'arguments=1 0' 'queue 6'; await queue_is_done
configure 'ALLOW_ADVERTISE_STARTD = nobody@pool.example/*' 'DENY_ADVERTISE_STARTD = *'
sleep 80; truth
