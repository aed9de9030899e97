# 25.14. The access point's shared port daemon crashes four times with SIGSEGV, while two users' jobs run.
three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=6 0' 'queue 12'; done
sleep 8
for _ in 1 2 3 4; do await pgrep -x condor_shared_p; sleep 3; kill -SEGV "$(pgrep -x condor_shared_p)"; sleep 1; done
await pgrep -x condor_shared_p; await queue_is_done; await queue_is_done; sleep 30; truth
