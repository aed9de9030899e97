# 23.9. The schedd and its shadows are killed, and the master waits 60 s to start it again. bob's three jobs reconnect. alice's three have leases of 30 s, and start again. The nodes are fine.
configure MASTER_SCHEDD_BACKOFF_CONSTANT=60; three_nodes
submit alice executable=s.sh arguments=100 job_lease_duration=30 'queue 3'; submit bob executable=s.sh arguments=110 'queue 3'; sleep 25
condor_q -all -run -af:j Owner RemoteHost | sed 's/^/truth: running: /'
schedd=$(sed -n 's/.*condor_schedd", pid and pgroup = //p' /var/log/condor/MasterLog | tail -1)
kill -KILL $schedd $(ps -o pid= --ppid $schedd); echo "truth: $(date +%T) schedd killed"
sleep 5; await condor_q; echo "truth: $(date +%T) schedd back"
for _ in $(seq 13); do for user in alice bob; do submit $user executable=s.sh arguments=4 'queue 2'; done; sleep 10; done; truth
