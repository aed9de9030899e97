# 23.9. A file server that all nodes mount is gone for 20 s, in which every job that starts exits 127.
printf '#!/bin/sh\n[ -e /var/nodes/broken ] && sleep 1 && exit 127\nexec "$@"\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper
EP1=USER_JOB_WRAPPER=/usr/local/bin/wrapper; EP2=$EP1 EP3=$EP1 three_nodes
for _ in 1 2 3 4 5 6; do for user in alice bob; do submit $user executable=s.sh 'arguments=3 0' 'queue 12'; done; done
sleep 20; touch /var/nodes/broken; sleep 20; rm /var/nodes/broken
await queue_is_done; await queue_is_done; sleep 30; truth
