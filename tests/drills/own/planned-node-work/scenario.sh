# 25.14. Nothing is wrong: a peaceful restart of ep1, condor_vacate of ep2, ep3 switched off, a reconfig, local jobs, a DAG.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=12 0' 'queue 9'; done; sleep 8
condor_restart -peaceful -startd -name ep1.pool.example; condor_vacate ep2.pool.example; sleep 10
condor_off -peaceful -startd -name ep3.pool.example; condor_reconfig -all
submit bob universe=local executable=s.sh 'arguments=1 0' 'queue 2'
su alice -c 'cd ~/w; printf "executable=s.sh\nrequest_memory=64\nrequest_disk=1024\nqueue\n" >n.sub
  printf "JOB first n.sub\nJOB second n.sub\nPARENT first CHILD second\n" >chain.dag
  _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1 condor_submit_dag chain.dag'
await queue_is_done; condor_off -master -name ep3.pool.example; sleep 30; truth
