# 25.14. The PRE script of node stage exits 3 and node crop's job exits 7, while node train of the same DAG runs on.
su alice -c 'cd ~/w
  printf "executable=s.sh\narguments=\$(args)\nshould_transfer_files=YES\nrequest_memory=64\nrequest_disk=1024\nqueue\n" >n.sub
  printf "#!/bin/sh\nexit 3\n" >fetch.sh; chmod +x fetch.sh
  printf "JOB stage n.sub\nSCRIPT PRE stage fetch.sh\nJOB crop n.sub\nVARS crop args=\"1 7\"\nJOB train n.sub\nVARS train args=\"900\"
JOB plot n.sub\nPARENT stage crop train CHILD plot\n" >model.dag
  _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1 condor_submit_dag model.dag'
sleep 45; truth
