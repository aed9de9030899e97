# 25.14. The submit file of the DAG node simulate has a syntax error, so DAGMan cannot submit it and the DAG fails.
su bob -c 'cd ~/w; printf "executable=s.sh\nrequest_memory=64\nrequest_disk=1024\nqueue\n" >good.sub
  sed "1i requirements = (Memory >" good.sub >bad.sub
  printf "JOB fetch good.sub\nJOB simulate bad.sub\nJOB plot good.sub\nPARENT fetch CHILD simulate\nPARENT simulate CHILD plot\n" >study.dag
  _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1 condor_submit_dag study.dag'
await queue_is_done; await queue_is_done; sleep 30; truth
