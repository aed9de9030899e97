# 25.14. Six DAGs. loop has a cycle, typo names no such node, paused is halted, the sub-DAG of top fails, the DAGMan of parked is held, and the node of huge fits nowhere.
export _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1
for user in alice bob; do su $user -c 'cd ~/w
  printf "executable=s.sh\narguments=\$(t:2) \$(code:0)\nshould_transfer_files=YES\nrequest_memory=\$(mb:64)\nrequest_disk=1024\nqueue \$(n:1)\n" >n.sub'; done
dag() { printf '%s\n' "${@:3}" | su $1 -c "cd ~/w; cat >$2.dag"; }
go() { su $1 -c "cd ~/w; condor_submit_dag $2.dag" >/dev/null; }
dag alice loop 'JOB a n.sub' 'JOB b n.sub' 'PARENT a CHILD b' 'PARENT b CHILD a'
dag alice typo 'JOB first n.sub' 'PARENT first CHILD secnod'
dag bob paused 'JOB early n.sub' 'VARS early t="20"' 'JOB late n.sub' 'PARENT early CHILD late'
dag bob sub 'JOB reco n.sub' 'VARS reco code="6" n="3"'
dag bob top 'SUBDAG EXTERNAL part sub.dag' 'JOB after n.sub' 'PARENT part CHILD after'
dag alice parked 'JOB work n.sub' 'VARS work t="25"' 'JOB next n.sub' 'PARENT work CHILD next'
dag alice huge 'JOB assemble n.sub' 'VARS assemble mb="999999"'
for each in 'alice loop' 'alice typo' 'bob paused' 'bob top' 'alice parked' 'alice huge'; do go $each; done
sleep 14; su bob -c 'touch ~/w/paused.dag.halt'; su alice -c 'condor_hold 5.0'
for _ in $(seq 6); do submit bob executable=s.sh arguments=2 'queue 1'; sleep 15; done >/dev/null
truth; { condor_q -all -af:j DAGNodeName JobBatchName; condor_history -af:j DAGNodeName JobBatchName; } | sed 's/^/truth: /'
