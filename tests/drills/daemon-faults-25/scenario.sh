# 25.14. Five nodes have one fault each. Four DAGs fail, one DAGMan is killed, and bob is denied.
node lost COLLECTOR_HOST=127.0.0.1:9
node stranger SEC_CLIENT_AUTHENTICATION_METHODS=IDTOKENS
node typo 'START=(Owner == "alice"' MAX_JOB_RETIREMENT_TIME=0
node fatal PREEN_INTERVAL=0
node missing STARTD=/usr/sbin/condor_startd_gone
node killed START=false
node healthy START=false
su alice -c 'cd ~/w; export _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1 _CONDOR_DAGMAN_MAX_SUBMIT_ATTEMPTS=3
  job() { printf "executable=s.sh\narguments=$2\nrequest_memory=64\nrequest_disk=1024\nqueue\n" >$1.sub; }
  job ok 0; job bad "0 7"; job long 60
  printf "JOB a long.sub\n" >shot.dag
  printf "JOB a long.sub\n" >removed.dag
  printf "JOB a ok.sub\n" >good.dag
  printf "JOB a ok.sub\nPARENT a CHILD nobody\n" >syntax.dag
  printf "JOB unsent absent.sub\n" >unsent.dag
  printf "JOB fuse bad.sub\nABORT-DAG-ON fuse 7\n" >abort.dag
  printf "JOB staged ok.sub\nSCRIPT PRE staged /bin/false\n" >pre.dag
  for dag in shot removed good syntax unsent abort pre; do condor_submit_dag $dag.dag >/dev/null; done'
sleep 30
kill -KILL "$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/killed/log/MasterLog)"
kill -KILL "$(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /home/alice/w/shot.dag.dagman.out)"
condor_rm 2
configure 'DENY_WRITE = bob@*' 'SYSTEM_PERIODIC_HOLD = (JobStatus == 2'; sleep 5 # HTCondor logs nothing of the second.
for _ in 1 2 3; do submit bob executable=s.sh 'queue 1'; done
sleep 130; truth
