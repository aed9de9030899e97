# A hung negotiator, a defrag daemon that cannot start, shadow exceptions, holds and evictions.
# Run with breakdowns.config. About 3 minutes.
kill -STOP "$(pgrep -x condor_negotiat)"
await grep -q 'no longer responding' /var/log/condor/MasterLog ||
  await grep -q 'no longer responding' /var/log/condor/MasterLog

# Without a lease a shadow cannot reconnect, so it EXCEPTs on the first hiccup or when its starter dies.
submit bob executable=s.sh arguments=60 job_lease_duration=0 'queue 2'
await pgrep -x condor_starter; sleep 2
pkill -KILL -x condor_starter
await grep -q 'exited with status 4' /var/log/condor/SchedLog
condor_rm -all
await sh -c '! pgrep -x condor_shadow'

for _ in 1 2 3; do
  submit alice executable=s.sh 'arguments=1 0' 'queue 4'
  submit alice executable=s.sh transfer_input_files=missing.dat 'queue 1'
  submit bob executable=s.sh transfer_output_files=never.out 'queue 1'
  sleep 5
done
submit alice executable=s.sh 'arguments=0 1' 'on_exit_hold=ExitCode!=0' on_exit_hold_subcode=7 'queue 1'

# Two evictions, of which the second sends its output back.
first=$(submit bob executable=s.sh arguments=15 'queue 1' | cut -d' ' -f1)
su bob -c 'cd ~/w && printf "#!/bin/sh\necho half >part.out\nsleep 15\n" >part.sh && chmod +x part.sh'
second=$(submit bob executable=part.sh when_to_transfer_output=ON_EXIT_OR_EVICT 'queue 1' | cut -d' ' -f1)
await sh -c "[ \"\$(condor_q $first $second -af JobStatus | grep -c 2)\" = 2 ]"; sleep 4
condor_vacate_job "$first" "$second"
await sh -c '! condor_q -all -af JobStatus | grep -qv 5'
condor_off -master -fast
await sh -c '! pgrep -x condor_master'
