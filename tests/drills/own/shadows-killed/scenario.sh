# 23.9. The access point is short of memory, and twice all six shadows are killed. The nodes are fine.
configure MachineMaxVacateTime=2; sleep 2 # Or each orphaned starter keeps its slot for ten minutes.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=20 0' 'queue 3'; done
six_run() { [[ $(pgrep -c -f 'sleep 20$') == 6 && $(pgrep -c -x condor_shadow) == 6 ]]; }
for _ in 1 2; do await six_run; sleep 8; kill -KILL $(pgrep -x condor_shadow); sleep 4; done
await queue_is_done; sleep 30; truth
