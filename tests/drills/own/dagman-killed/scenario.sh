# 23.9. DAGMan is killed with SIGKILL while its first node runs.
su alice -c 'cd ~/w; printf "executable=s.sh\narguments=10\nrequest_memory=64\nrequest_disk=1024\nqueue\n" >n.sub
  printf "JOB first n.sub\nJOB second n.sub\nPARENT first CHILD second\n" >chain.dag
  _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1 condor_submit_dag chain.dag'
await pgrep -x condor_dagman; sleep 9; kill -KILL "$(pgrep -x condor_dagman)"
await queue_is_done; sleep 30; truth
