# 23.9. Five DAGs. outer waits on a sub-DAG whose node is held, flaky uses up its retries, mended succeeds from its rescue file, guard aborts, and gone is removed.
export _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1
for user in alice bob; do su $user -c 'cd ~/w
  printf "executable=s.sh\narguments=\$(t:2) \$(code:0)\nshould_transfer_files=YES\nrequest_memory=64\nrequest_disk=1024\ntransfer_input_files=\$(in)\nqueue\n" >n.sub'; done
dag() { printf '%s\n' "${@:3}" | su $1 -c "cd ~/w; cat >$2.dag"; }
go() { su $1 -c "cd ~/w; condor_submit_dag $2.dag" >/dev/null; }
dag alice inner 'JOB calib n.sub' 'VARS calib in="flat.fits"'
dag alice outer 'JOB prep n.sub' 'SUBDAG EXTERNAL night inner.dag' 'JOB stack n.sub' 'PARENT prep CHILD night' 'PARENT night CHILD stack'
dag bob flaky 'JOB sim n.sub' 'VARS sim code="9"' 'RETRY sim 2' 'JOB sum n.sub' 'PARENT sim CHILD sum' 'FINAL tidy n.sub' 'VARS tidy code="1"'
dag bob mended 'JOB one n.sub' 'JOB two n.sub' 'VARS two code="4"' 'PARENT one CHILD two'
dag alice guard 'JOB check n.sub' 'VARS check t="8" code="42"' 'JOB long n.sub' 'VARS long t="600"' 'ABORT-DAG-ON check 42 RETURN 1'
dag bob gone 'JOB slow n.sub' 'VARS slow t="600"'
condor_q >/dev/null; for each in 'alice outer' 'bob flaky' 'bob mended' 'alice guard' 'bob gone'; do go $each; done
sleep 50; sed -i 's/"4"/"0"/' /home/bob/w/mended.dag; go bob mended; su bob -c 'condor_rm 5'
sleep 75; truth; { condor_q -all -af:j DAGNodeName JobBatchName; condor_history -af:j DAGNodeName JobBatchName; } | sed 's/^/truth: /'
