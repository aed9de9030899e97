# Every job on ep2 exits 127 at once. When the test has seen the alert, the schedd is frozen.
rm -f /root/freeze /root/frozen
printf '#!/bin/sh\necho "/sw/bin/setup: not found" >&2; exit 127\n' >/usr/local/bin/wrapper
chmod +x /usr/local/bin/wrapper
EP2=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
submit alice executable=s.sh 'arguments=6 0' 'queue 30'
submit bob executable=s.sh 'arguments=6 0' 'queue 30'
until [ -e /root/freeze ]; do sleep 1; done
kill -STOP "$(pgrep -x condor_schedd)"
touch /root/frozen
sleep 600
