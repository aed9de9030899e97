# 23.9. Two faults at once: every job on ep2 exits 127, and meanwhile the negotiator crashes three times.
printf '#!/bin/sh\nexit 127\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper
EP2=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=5 0' 'queue 45'; done
sleep 8
for _ in 1 2 3; do await pgrep -x condor_negotiat; sleep 4; kill -SEGV "$(pgrep -x condor_negotiat)"; sleep 1; done
await queue_is_done; await queue_is_done; sleep 30; truth
