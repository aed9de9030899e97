# 25.14. ep1's scratch disk is full for 35 s and is cleaned, and held jobs are released. A minute later every job on ep3 begins to abort, for good.
printf '#!/bin/sh\n[ -e /tmp/broken ] && { sleep 1; kill -ABRT $$; }\nexec "$@"\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper; rm -f /tmp/broken
EP3=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
mount -t tmpfs -o size=16m,mode=755,uid="$(id -u condor)" none /var/nodes/ep1/execute
for user in alice bob; do su $user -c 'head -c 1000000 /dev/zero >~/w/in.dat'; done
(for _ in $(seq 22); do for user in alice bob; do submit $user executable=s.sh arguments=4 transfer_input_files=in.dat 'queue 4'; done; sleep 8; done) >/dev/null &
sleep 25; echo "truth: $(date +%T) ep1's scratch full"
for _ in $(seq 35); do cat /dev/zero >>/var/nodes/ep1/execute/filler 2>/dev/null; truncate -s -200K /var/nodes/ep1/execute/filler; sleep 1; done
rm /var/nodes/ep1/execute/filler; echo "truth: $(date +%T) ep1 cleaned"
condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sed 's/^/truth: held: /'; condor_release -all
sleep 70; touch /tmp/broken; echo "truth: $(date +%T) ep3 broken"; sleep 50; truth
