# 25.14. For 50 s, every starter on ep3 crashes with SIGSEGV soon after its job starts.
three_nodes
startd=$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/ep3/log/StartLog)
for user in alice bob; do submit $user executable=s.sh 'arguments=8 0' job_lease_duration=20 'queue 18'; done
for _ in $(seq 50); do kill -SEGV $(pgrep -P "$startd" --older 2 -x condor_starter) 2>/dev/null; sleep 1; done
await queue_is_done; sleep 30; truth
