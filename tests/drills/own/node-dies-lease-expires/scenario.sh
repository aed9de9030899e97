# 25.14. ep2 loses power with two jobs on it. Their leases of 30 s run out, and they start again elsewhere.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=25 0' job_lease_duration=30 'queue 3'; done
sleep 15
family() { echo "$1"; for child in $(pgrep -P "$1"); do family "$child"; done; }
victims=$(family "$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/ep2/log/MasterLog)")
kill -STOP $victims; kill -KILL $victims
await queue_is_done; sleep 30; truth
