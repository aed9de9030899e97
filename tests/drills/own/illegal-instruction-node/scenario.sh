# 23.9, with epoch history. ep1 has an older processor, so every job there dies of SIGILL after a second.
configure 'JOB_EPOCH_HISTORY = $(SPOOL)/epoch_history'
printf '#!/bin/sh\nsleep 1; kill -ILL $$\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper
EP1=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
submit alice executable=s.sh 'arguments=5 0' 'queue 35'
submit bob executable=s.sh 'arguments=5 0' 'queue 35'
await queue_is_done; sleep 30; truth
