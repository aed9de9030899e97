# 23.9. The disk of the access point's logs fills for 50 s, and the daemons that cannot log exit. It is cleaned, HTCondor is started again, and jobs run well.
condor_off -fast -master; sleep 5; mount -t tmpfs -o size=16m none /var/log/condor; chown condor: /var/log/condor; chmod 755 /var/log/condor
condor_master; await slots_advertised; await condor_q; three_nodes
for _ in $(seq 6); do for user in alice bob; do submit $user executable=s.sh arguments=4 job_lease_duration=30 'queue 7'; done; done >/dev/null
sleep 20; echo "truth: $(date +%T) log disk full"
for _ in $(seq 50); do cat /dev/zero >>/var/log/condor/dump.tar 2>/dev/null; sleep 1; done
{ tail -n 12 /var/log/condor/MasterLog | grep -a exited; ls -l /var/log/condor | grep dprintf; timeout 5 condor_q -totals; } 2>&1 | sed 's/^/truth: /'
rm /var/log/condor/dump.tar; echo "truth: $(date +%T) cleaned"
master=$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/log/condor/MasterLog | tail -1)
if kill -0 "$master"; then echo "truth: the master lived"; else echo "truth: the master is started"; condor_master; fi
await condor_q; condor_off -fast -daemon startd; await queue_is_done; truth
rm -rf /tmp/logs; cp -a /var/log/condor /tmp/logs; umount -l /var/log/condor; rm -rf /var/log/condor/*; cp -a /tmp/logs/. /var/log/condor/
