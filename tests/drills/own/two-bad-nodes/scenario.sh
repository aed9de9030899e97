# 23.9. Two of three nodes are bad in different ways: jobs exit 127 on ep1, and die of SIGBUS on ep3.
printf '#!/bin/sh\nexit 127\n' >/usr/local/bin/one; printf '#!/bin/sh\nkill -BUS $$\n' >/usr/local/bin/three
chmod +x /usr/local/bin/{one,three}
EP1=USER_JOB_WRAPPER=/usr/local/bin/one EP3=USER_JOB_WRAPPER=/usr/local/bin/three three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=2 0' 'queue 70'; done
await queue_is_done; await queue_is_done; sleep 30; truth
