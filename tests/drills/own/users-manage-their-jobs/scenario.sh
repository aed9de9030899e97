# 23.9. Nothing is wrong: users suspend, continue, edit, hold, release and remove their jobs, and two are deferred.
three_nodes
submit alice executable=s.sh 'arguments=25 0' 'queue 4'
await sh -c '[ "$(pgrep -c -f "sleep 25$")" = 4 ]'; sleep 2
su alice -c 'condor_suspend 1.0; condor_hold 1.1; condor_rm 1.2; condor_qedit 1.3 JobPrio 5'; sleep 8
su alice -c 'condor_continue 1.0; condor_release 1.1'
submit bob executable=s.sh 'arguments=1 0' hold=true 'queue 8'
submit bob executable=s.sh 'arguments=1 0' "deferral_time=$(($(date +%s) + 15))" deferral_window=120 'queue 2'
sleep 3; su bob -c 'condor_release 2'
await queue_is_done; sleep 30; truth
