# 23.9. ep3 is reset under four jobs and is back 25 s later, and runs many well. It rejects the four shadows, which go on trying for the 40 minutes of their leases.
EP3=NUM_CPUS=4 three_nodes
for user in alice bob; do submit $user executable=s.sh arguments=45 'queue 4'; done; sleep 30
family() { echo "$1"; for child in $(ps -o pid= --ppid "$1"); do family "$child"; done; }
condor_q -all -run -af:j Owner RemoteHost | sed 's/^/truth: running: /'
port=$(condor_status -af MyAddress -constraint 'Machine == "ep3.pool.example"' | head -1 | sed 's/<[0-9.]*:\([0-9]*\).*/\1/')
kill -KILL $(family "$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/ep3/log/MasterLog | tail -1)"); echo "truth: $(date +%T) ep3 reset"
sleep 25; node ep3 NUM_CPUS=4 "STARTD_ARGS=-p $port"; echo "truth: $(date +%T) ep3 back, on the same port"
for _ in $(seq 13); do for user in alice bob; do submit $user executable=s.sh arguments=7 'queue 4'; done; sleep 10; done; truth
