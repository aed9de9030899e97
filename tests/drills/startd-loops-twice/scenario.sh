# 25.14. ep2's startd crashes three times with SIGSEGV under jobs, runs jobs well for a minute, and then aborts three times.
export _CONDOR_CLAIM_WORKLIFE=8; EP2=MASTER_BACKOFF_CEILING=10 three_nodes
for _ in $(seq 12); do for user in alice bob; do submit $user executable=s.sh arguments=8 job_lease_duration=30 'queue 8'; done; done >/dev/null
crash() { kill -$1 "$(sed -n 's/.*condor_startd", pid and pgroup = //p' /var/nodes/ep2/log/MasterLog | tail -1)"; echo "truth: $(date +%T) ep2's startd gets $1"; }
sleep 12; crash SEGV; for _ in 1 2; do sleep 21; crash SEGV; done
sleep 70; crash ABRT; for _ in 1 2; do sleep 21; crash ABRT; done
sleep 8; truth
