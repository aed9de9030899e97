# 23.9 and 25.14. Runs the commands that findings and runbooks advise, and prints what each does. About 7 minutes.
# It is a scenario for a pool's `run` script, not a drill: it has no expected values.
try() { echo "\$ $1"; timeout 25 bash -c "$1" 2>&1 | grep . | cut -c-220 | head -n "${2:-6}"; echo "[exit ${PIPESTATUS[0]}]"; }
section() { echo; echo "== $* ($SECONDS s)"; }
jobs_are() { echo "jobs:" $(condor_q -all -af:j JobStatus NumShadowStarts | tr ' ' :); }
slots_are() { echo "slots:" $(condor_status -af Name State Activity | tr ' ' :); }
running() { [[ $(condor_q -all -constraint 'JobStatus == 2' -af ClusterId | wc -l) -ge $1 ]]; }
clear_queue() { condor_rm -all >/dev/null; await sh -c '! condor_q -all -af ClusterId | grep -q .'; }
unconfigure() { rm /etc/condor/config.d/99-scenario.config; condor_reconfig; }
on_ep1='requirements=Machine=="ep1.pool.example"'

condor_version | head -1
configure MachineMaxVacateTime=3 # After a failed output transfer, a 23.9 starter keeps its slot for this long.
condor_off -fast -daemon startd; node ep1; node ep2; await slots_advertised ep1; await slots_advertised ep2

section Looking
submit alice executable=s.sh transfer_input_files=missing.dat 'queue 2'
submit bob executable=s.sh transfer_output_files=never.out 'queue 2'
submit bob executable=s.sh 'arguments=0 3' 'queue 2'
await queue_is_done
submit alice executable=s.sh request_memory=999999 'queue 1'
submit alice executable=s.sh arguments=300 "$on_ep1" 'queue 2'; await running 2; sleep 6
try 'condor_q -all -hold'
try 'condor_q -hold'
try 'condor_q -hold 1.0'
try 'condor_q -hold alice'
try 'condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sort -rn | head'
try 'condor_q 1.0 -af HoldReason NumHolds LastRemoteHost'
try 'condor_q -all -run'
try 'condor_config_val SHADOW'
try 'condor_config_val USER_JOB_WRAPPER'
try 'condor_q -better-analyze 4.0' 30
try 'condor_q -better-analyze 5.0 -reverse -machine ep2.pool.example'
try 'condor_history -limit 2'
try 'condor_history bob -limit 5 -af:j ExitCode LastRemoteHost'
try 'condor_history 3.0 -limit 1 -af ExitCode MemoryUsage DiskUsage Err'
try "condor_history -constraint 'ExitCode != 0' -limit 100 -af LastRemoteHost | sort | uniq -c"
try 'condor_history -epochs 3.0 -af ExitCode LastRemoteHost RemoteHost'
try 'condor_history -epochs -limit 2'
try '_CONDOR_STARTD_HISTORY=/var/nodes/ep1/log/startd_history condor_history -startd -limit 2'
for option in '' -claimed -schedd -master -collector -negotiator -broken -grid -submitters ep1.pool.example '-direct ep1.pool.example'; do
  try "condor_status $option" 4
done
try "condor_status -constraint 'State == \"Claimed\" && Activity == \"Idle\"' -af Name ClientMachine EnteredCurrentActivity"
try 'condor_status -af Name Start Disk Memory'
try 'condor_status -schedd -af Name RecentDaemonCoreDutyCycle TransferQueueNumWaitingToDownload'
try 'condor_who'
try 'condor_who -daemons' 12
try 'condor_who -log /var/nodes/ep1/log'
try 'condor_userprio'
try 'condor_userprio -allusers'
try 'condor_userprio -setfactor bob@pool.example 100000'
try 'condor_token_list'
try 'condor_ping -verbose WRITE' 14
try 'condor_ping -type collector -verbose ADVERTISE_STARTD' 4
try 'condor_ping -pool ap.pool.example -type collector -table ADVERTISE_STARTD READ'
try 'condor_ping -name ap.pool.example -type schedd -table WRITE'
try 'condor_ping -address "<127.0.0.1:9618>" -table ADVERTISE_STARTD'
try 'condor_ping -name ep1.pool.example -type startd -table READ'
try 'condor_router_q'
for name in LOG SPOOL EXECUTE MASTER_LOG SHADOW_LOG STARTD_LOG NEGOTIATOR_LOG 'SCHEDD_LOG SHADOW_LOG EVENT_LOG' \
  JOB_EPOCH_HISTORY DEBUG_TIME_FORMAT 'PREEMPT MAXJOBRETIREMENTTIME' JOB_DEFAULT_LEASE_DURATION '-dump _DEBUG' \
  '-dump SYSTEM_PERIODIC' '-verbose START' -summary '-name ep1.pool.example -startd -verbose START'; do
  try "condor_config_val $name" 5
done
try 'df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"'
try 'grep -h "is being evicted" "$(condor_config_val LOG)"/{Shadow,Starter,Sched}Log* | tail' 2
try 'pgrep -a condor_master; stat -c %z "$(condor_config_val MASTER_LOG)"'

section Holding, editing and removing
try 'condor_qedit 4.0 RequestMemory 128'
try 'condor_qedit 1 RequestDisk 2048'
try 'condor_qedit 2.0 RequestMemory 2GB'
try "condor_qedit -constraint 'HoldReasonCode == 12' RequestMemory 256"
try 'condor_qedit 5.0 RequestMemory 512'
try 'condor_q -all -af:j RequestMemory RequestDisk' 8
try "condor_release -constraint 'HoldReasonCode == 12'"
try 'condor_release 1'; sleep 8; jobs_are
try 'condor_hold alice'; sleep 3; jobs_are
try 'condor_q alice -af:j HoldReasonCode'
try 'condor_release alice'; await running 2; jobs_are
try 'condor_hold 5'; try 'condor_release 5'; await running 2; sleep 10
try 'condor_vacate_job 5.0'; sleep 8; jobs_are; slots_are
try 'condor_vacate -fast slot1_1@ep1.pool.example'; sleep 8; jobs_are
try 'condor_vacate ep1.pool.example'; sleep 8; jobs_are
try 'condor_rm 1.0'; try 'condor_rm bob'; try "condor_rm -constraint 'JobStatus == 5'"
try 'condor_reconfig'; try 'condor_reconfig -name ep1.pool.example'

section Taking a node out
await running 2
try 'condor_drain ep1.pool.example'; sleep 7; jobs_are; slots_are
try 'condor_drain -cancel ep1.pool.example'; await running 2; jobs_are; clear_queue
submit alice executable=s.sh arguments=14 "$on_ep1" 'queue 4'; await running 2; sleep 2
try 'condor_off -peaceful -startd -name ep1.pool.example'; sleep 5; jobs_are; sleep 13; jobs_are; slots_are
try 'condor_on -startd -name ep1.pool.example'; await slots_advertised slot1_2@ep1; sleep 2; jobs_are
try 'condor_restart -peaceful -startd -name ep1.pool.example'; sleep 4; jobs_are
try 'condor_off -startd -name ep2.pool.example'; sleep 2; slots_are
try 'condor_on -name ep2.pool.example'; await slots_advertised ep2; await queue_is_done; sleep 12; slots_are

section Stopping new starts
submit alice executable=s.sh arguments=8 'queue 40'; await running 4
counts() { echo "idle, running, held:" $(for s in 1 2 5; do condor_q -all -constraint "JobStatus == $s" -af ProcId | wc -l; done); }
configure CURB_MATCHMAKING=true; counts; sleep 11; counts; unconfigure
configure MAX_JOBS_RUNNING=0; counts; sleep 4; counts; grep -c Preempting /var/log/condor/SchedLog; unconfigure; await running 4
try "condor_hold -constraint 'JobStatus == 1' -reason 'spool repair'"; counts; sleep 11; counts
try 'condor_q -all -hold -af HoldReason | uniq -c'
try "condor_release -constraint 'regexp(\"^spool repair\", HoldReason)'"; await running 4; counts
try 'condor_off -peaceful -schedd'; sleep 3; counts; sleep 12; try 'condor_q -totals'
try 'condor_on -schedd'; await condor_q; clear_queue

section A DAG and its rescue file
su alice -c 'cd ~/w; printf "executable=s.sh\narguments=0 \$(code)\nrequest_memory=64\nrequest_disk=1024\nqueue\n" >n.sub
  printf "JOB a n.sub\nVARS a code=\"0\"\nJOB b n.sub\nVARS b code=\"3\"\nPARENT a CHILD b\n" >flow.dag'
as_alice() { try "su alice -c 'cd ~/w; _CONDOR_DAGMAN_USER_LOG_SCAN_INTERVAL=1 $1' | tail -n 3"; }
as_alice 'condor_submit_dag flow.dag'; sleep 6; try 'condor_q -all -dag -nobatch'; await queue_is_done
ls ~alice/w/*rescue*; sed -i 's/"3"/"0"/' ~alice/w/flow.dag
as_alice 'condor_submit_dag flow.dag'; await queue_is_done
try "grep -E 'Running rescue|Submitting.* Node|EXITING' ~alice/w/flow.dag.dagman.out" 9

section A daemon in back-off
configure MASTER_BACKOFF_CONSTANT=300; sleep 2
kill -KILL "$(pgrep -x condor_schedd)"; sleep 2
try 'condor_restart -daemon schedd'; sleep 3; try 'pgrep -x condor_schedd'
try 'condor_ping -verbose WRITE'
try 'condor_who -daemons' 12
try 'condor_on -daemon schedd'; sleep 3; try 'pgrep -x condor_schedd'; unconfigure

section A frozen daemon
await condor_q; kill -STOP "$(pgrep -x condor_schedd)"
try 'timeout 5 condor_q'
try 'ps -o pid,stat,wchan:20,cmd -C condor_schedd'
try 'condor_restart -daemon schedd'; try 'ps -o pid,stat -C condor_schedd'
kill -KILL "$(pgrep -x condor_schedd)"; sleep 14; try 'condor_q -totals'

section Restarting everything
submit alice executable=s.sh arguments=60 'queue 1'; await running 1; sleep 3
try 'condor_restart'; sleep 15; await condor_q; jobs_are; grep Reconnect /var/log/condor/ShadowLog | tail -n 1

section A broken configuration
echo 'START = (Owner == "alice"' >/etc/condor/config.d/99-scenario.config
try 'condor_config_val -verbose START'
echo 'this is not valid config' >/etc/condor/config.d/99-scenario.config
try 'condor_config_val LOG'; try 'condor_config_val -summary'; try 'condor_reconfig'
