# 23.9. Every job of alice's DAG exits 0, but the POST script of the node merge fails at each of its three tries.
su alice -c 'cd ~/w; printf "executable=s.sh\nrequest_memory=64\nrequest_disk=1024\nqueue\n" >good.sub
  printf "JOB split good.sub\nJOB merge good.sub\nJOB report good.sub\nSCRIPT POST merge s.sh 0 3\nRETRY merge 2\n" >night.dag
  printf "PARENT split CHILD merge\nPARENT merge CHILD report\n" >>night.dag
  _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1 condor_submit_dag night.dag'
await queue_is_done; await queue_is_done; sleep 30; truth
