# 23.9. Nothing is wrong: the access point and central manager restart under six jobs, which reconnect. Then a parallel job.
configure 'DedicatedScheduler = "DedicatedScheduler@'"$(condor_status -schedd -af Name)"'"' 'STARTD_ATTRS = DedicatedScheduler'
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=35 0' 'queue 3'; done; sleep 12
configure 'DAEMON_LIST = MASTER COLLECTOR NEGOTIATOR SCHEDD'; condor_restart; sleep 15; await queue_is_done
submit alice universe=parallel machine_count=2 executable=s.sh 'arguments=3 0' 'queue 1'
await queue_is_done; sleep 30; truth
