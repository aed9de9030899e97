# 25.14. Two faults at once: on ep3 every job exits 126, and carol's jobs exit 2 wherever they can start.
useradd -m carol 2>/dev/null; cp -a ~alice/w ~carol; chown -R carol: ~carol/w
printf '#!/bin/sh\necho "setup: Permission denied" >&2; exit 126\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper
configure CLAIM_WORKLIFE=0
EP3=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
submit alice executable=s.sh 'arguments=3 0' 'queue 30'
submit bob executable=s.sh 'arguments=3 0' 'queue 30'
submit carol executable=s.sh 'arguments=1 2' 'queue 45'
await queue_is_done; await queue_is_done; sleep 30; truth
