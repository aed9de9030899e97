# 25.14. ep1 works for 25 s, then loses a library: from then on every job there exits 1.
printf '#!/bin/sh\n[ -e /var/nodes/broken ] && exit 1\nexec "$@"\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper
EP1=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
submit alice executable=s.sh 'arguments=3 0' 'queue 60'
submit bob executable=s.sh 'arguments=3 0' 'queue 60'
sleep 25; touch /var/nodes/broken
await queue_is_done; sleep 30; truth
