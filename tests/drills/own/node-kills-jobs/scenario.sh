# 23.9. On ep3, something kills every job with SIGKILL after a second. Both users' jobs succeed on the other nodes.
printf '#!/bin/sh\nsleep 1; kill -KILL $$\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper
EP3=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=4 0' 'queue 40'; done
await queue_is_done; await queue_is_done; sleep 30; truth
