# 25.14. ep1 loses power under four jobs, and ep3 15 s later under four more. The leases run out. ep1 is started again and runs many jobs well. ep3 stays dead.
export _CONDOR_CLAIM_WORKLIFE=8; EP1=NUM_CPUS=4 EP3=NUM_CPUS=4 three_nodes
for user in alice bob; do submit $user executable=s.sh arguments=45 job_lease_duration=30 'queue 5'; done
family() { echo "$1"; for child in $(ps -o pid= --ppid "$1"); do family "$child"; done; }
die() { kill -KILL $(family "$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/$1/log/MasterLog | tail -1)"); echo "truth: $(date +%T) $1 killed"; }
sleep 20; condor_q -all -run -af:j Owner RemoteHost | sed 's/^/truth: running: /'
die ep1; sleep 15; die ep3; sleep 40
node ep1 NUM_CPUS=4; echo "truth: $(date +%T) ep1 started"
for user in alice bob; do submit $user executable=s.sh arguments=3 job_lease_duration=30 'queue 25'; done
await queue_is_done; truth
