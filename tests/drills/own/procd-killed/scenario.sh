# 25.14. ep2's procd is killed three times while jobs run there.
three_nodes
master=$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/ep2/log/MasterLog)
for user in alice bob; do submit $user executable=s.sh 'arguments=8 0' job_lease_duration=20 'queue 15'; done
for _ in 1 2 3; do sleep 12; kill -KILL $(pgrep -P "$master" -x condor_procd); done
await queue_is_done; sleep 30; truth
