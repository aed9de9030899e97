# Every way in which a run can end, for two users on three nodes, with HTCondor's own account. About 2 minutes.
export CONDOR_CURL_MAX_RETRY_ATTEMPTS=1
web_server origin.example.org; three_nodes
submit alice executable=s.sh 'arguments=2 0' 'queue 12'
submit bob executable=s.sh 'arguments=1 3' 'queue 4'
submit bob executable=segv.sh 'queue 2'
submit alice executable=s.sh output=out error=err transfer_input_files=missing.dat 'queue 2'
submit bob executable=s.sh transfer_output_files=never.out 'queue 2'
submit bob executable=bad.sh 'queue 1'
submit alice executable=s.sh transfer_input_files=http://origin.example.org:8080/503/f 'queue 2'
submit alice executable=s.sh 'arguments=0 1' 'on_exit_hold=ExitCode!=0' on_exit_hold_subcode=7 'queue 1'
submit bob executable=s.sh arguments=60 periodic_hold_subcode=42 \
  'periodic_hold=JobStatus==2 && time()-EnteredCurrentStatus>3' 'queue 1'
submit bob executable=s.sh 'arguments=0 2' max_retries=2 'queue 1'
await queue_is_done || await queue_is_done

# Of four running jobs one is held, one removed, one vacated, and one carries on through a restart of the schedd.
su bob -c 'cd ~/w && printf "#!/bin/sh\nfor _ in \$(seq 300); do [ -e /tmp/go ] && exit; sleep 1; done\n" >wait.sh && chmod +x wait.sh'
rm -f /tmp/go
cluster=$(submit bob executable=wait.sh 'queue 4' | cut -d. -f1)
running() { [[ $(pgrep -fc '^/bin/sh .*(wait\.sh|condor_exec)') -ge $1 ]]; }
await running 4; sleep 2
condor_hold "$cluster.0"; condor_rm "$cluster.1"; condor_vacate_job "$cluster.2"
await sh -c "[ \"\$(condor_q $cluster.2 -af NumShadowStarts JobStatus)\" = '2 2' ]"; sleep 3
condor_restart -daemon schedd
await sh -c '[ "$(grep -c "Reconnect SUCCESS" /var/log/condor/ShadowLog)" -ge 2 ]'
touch /tmp/go
await queue_is_done; await sh -c '! pgrep -x condor_shadow'; sleep 3

columns='Owner JobStatus ExitBySignal ExitCode ExitSignal HoldReasonCode HoldReasonSubCode LastRemoteHost'
{ condor_q -all -af:j $columns; condor_history -af:j $columns; } | sed 's/^/truth: /'
