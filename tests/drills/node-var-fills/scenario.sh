# 25.14. One disk holds ep2's logs and scratch. It fills: first inputs cannot be written, then its daemons cannot log and exit. It is cleaned, HTCondor is started again, and ep2 runs jobs well.
mkdir -p /var/nodes/ep2; mount -t tmpfs -o size=32m,mode=755 none /var/nodes/ep2; three_nodes
for user in alice bob; do su $user -c 'head -c 2000000 /dev/zero >~/w/in.dat'; done
(for _ in $(seq 25); do for user in alice bob; do submit $user executable=s.sh arguments=4 transfer_input_files=in.dat job_lease_duration=40 'queue 3'; done; sleep 8; done) >/dev/null &
fill() { cat /dev/zero >>/var/nodes/ep2/filler 2>/dev/null; }
sleep 20; echo "truth: $(date +%T) ep2's disk nearly full"
for _ in $(seq 25); do fill; truncate -s -900K /var/nodes/ep2/filler; sleep 1; done
echo "truth: $(date +%T) ep2's disk full"; for _ in $(seq 100); do fill; sleep 0.5; done
rm /var/nodes/ep2/filler; echo "truth: $(date +%T) ep2 cleaned"
master=$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/ep2/log/MasterLog | tail -1)
if ps -o stat= -p $master | grep -qv Z; then echo "truth: its master lived"; else echo "truth: its master had died, and is started"; node ep2; fi
condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sed 's/^/truth: held: /'; condor_release -all
sleep 110; truth
cp -a /var/nodes/ep2/log /tmp/ep2log; umount -l /var/nodes/ep2; mv /tmp/ep2log /var/nodes/ep2/log
