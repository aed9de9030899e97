# 23.9. The schedd's DENY_NEGOTIATOR shuts out the negotiator, and START_SCHEDULER_UNIVERSE is false, so neither jobs nor a DAG start.
configure 'SCHEDD.DENY_NEGOTIATOR=*' SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION=false SEC_USE_FAMILY_SESSION=false START_SCHEDULER_UNIVERSE=false
condor_off -fast -daemon master; sleep 4; condor_master; await condor_q; await slots_advertised
su alice -c 'cd ~/w; printf "executable=s.sh\nqueue\n" >n.sub; echo "JOB a n.sub" >flow.dag; condor_submit_dag flow.dag' >/dev/null
for _ in $(seq 8); do for user in alice bob; do submit $user executable=s.sh arguments=3 'queue 3'; done; sleep 15; done >/dev/null
truth
