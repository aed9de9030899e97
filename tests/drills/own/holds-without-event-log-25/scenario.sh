# 25.14, with no event log. condor_hold of two running and three idle jobs, two holds at exit, and four bad #! lines.
configure 'EVENT_LOG ='; sleep 2; rm -f /var/log/condor/EventLog
three_nodes
submit alice executable=s.sh arguments=100 'queue 2'
submit alice executable=s.sh requirements=false 'queue 3'
submit bob executable=s.sh 'arguments=1 7' 'on_exit_hold=ExitCode!=0' 'queue 2'
submit bob executable=bad.sh 'queue 4'
submit alice executable=s.sh 'arguments=1 0' 'queue 6'
sleep 20; su alice -c 'condor_hold 1 2'
await queue_is_done; sleep 30; truth
