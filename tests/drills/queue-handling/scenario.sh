# 23.9. Nothing is wrong. Users submit on hold, hold, release, edit, suspend and remove their jobs. nodes/alice/ has her own log alone.
configure NUM_CPUS=12; condor_restart -daemon startd; sleep 5; await slots_advertised
never='requirements=Memory > 999999'
submit alice executable=s.sh hold=true 'queue 3'                                   # 1 stays held
submit alice executable=s.sh arguments=2 hold=true 'queue 2'                       # 2 is released and ends
submit alice executable=s.sh arguments=900 'queue 5'                               # 3 runs, and is handled
submit alice executable=s.sh arguments=2 request_memory=999999 'queue 3'           # 4 is edited, held, removed
submit alice executable=s.sh 'arguments=1 3' max_retries=2 'queue 1'               # 5 fails three times
submit alice executable=s.sh arguments=900 universe=local 'queue 1'                # 6
submit alice executable=s.sh arguments=1 universe=local 'queue 1'                  # 7
submit alice executable=s.sh arguments=900 universe=scheduler 'queue 1'            # 8
submit alice executable=s.sh noop_job=true 'queue 1'                               # 9
submit alice executable=s.sh arguments=1 leave_in_queue=true 'queue 1'             # 10
submit bob executable=s.sh 'deferral_time=time()+3000' 'queue 1'                   # 11
submit bob executable=s.sh arguments=900 max_materialize=1 'queue 5'               # 12
submit bob executable=s.sh 'arguments=1 2' 'on_exit_hold=ExitCode != 0' 'queue 2'  # 13
sleep 25; condor_release 2; condor_hold 3.0 3.1; condor_rm 3.2; condor_suspend 3.3; condor_vacate_job 3.4
condor_qedit 4.0 RequestMemory 64; condor_hold 4.1 4.2; sleep 15
condor_release 3.1 4.1; condor_rm 4.2 1.2 13.1; sleep 35
truth; install -D /home/alice/w/job.log /var/nodes/alice/log/job.log
