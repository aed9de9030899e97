# Jobs in every state, with HTCondor's own account. Then, once /tmp/go exists, the negotiator is turned off under them.
rm -f /tmp/go
submit alice executable=s.sh arguments=1 'queue 2'                                   # 1: completed
submit alice executable=s.sh arguments=3000 'queue 2'                                # 2: running
submit bob executable=s.sh 'requirements=OpSysAndVer == "CentOS6"' 'queue 5'         # 3: idle
submit bob executable=s.sh hold=true 'queue 2'                                       # 4: held at submit
submit alice executable=s.sh hold=true 'queue 1'                                     # 5: the same, and then released
submit alice executable=s.sh transfer_input_files=missing.dat 'queue 3'              # 6: held for its input
await sh -c '[ "$(condor_q 6 -af JobStatus | grep -c 5)" = 3 ]'; sleep 4
condor_rm 3.1; condor_hold 3.2 3.3; condor_release 5.0; sleep 2; condor_release 3.2
# One of the three is released, and held again for another reason.
condor_qedit 6.2 Requirements false; condor_release 6.2; sleep 2; condor_hold 6.2
await sh -c '[ "$(condor_history -af ClusterId | wc -l)" = 4 ]'; sleep 15
{ condor_q -all -af:j Owner JobStatus; condor_history -af:j Owner JobStatus; } | sed 's/^/truth: /'
echo ready

for _ in $(seq 300); do [[ -e /tmp/go ]] && break; sleep 1; done
# HTCondor's own defaults, so that it tells no more often than a real pool does.
configure NEGOTIATOR_INTERVAL=60 SCHEDD_INTERVAL=300 SCHEDD_MIN_INTERVAL=5 UPDATE_INTERVAL=300; sleep 3
condor_off -daemon negotiator; echo off
sleep 1000
