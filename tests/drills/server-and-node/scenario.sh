# 23.9. Two unrelated faults at once: origin.example.org answers 500 to a third of everyone's jobs, and on ep2 every job that starts dies of SIGFPE.
printf '#!/bin/sh\nkill -FPE $$\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper
export _CONDOR_CLAIM_WORKLIFE=8; EP2=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes; web_server origin.example.org cache.example.org; sleep 2
for _ in $(seq 9); do for user in alice bob; do
  submit $user executable=s.sh arguments=2 transfer_input_files=http://cache.example.org:8080/200/in.dat 'queue 4'
  submit $user executable=s.sh arguments=2 transfer_input_files=http://origin.example.org:8080/500/in.dat 'queue 2'
done >/dev/null; sleep 8; done
await queue_is_done; truth
