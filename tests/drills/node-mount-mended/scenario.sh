# 23.9. ep3 alone loses /software for 25 s, so jobs whose program is there are held. It is mounted again, the jobs are released, and all succeed, on ep3 too.
mkdir -p /software/bin; cp /home/alice/w/s.sh /software/bin/sim; rm -f /tmp/lose /tmp/mend
export _CONDOR_CLAIM_WORKLIFE=8; condor_off -fast -daemon startd; node ep1; node ep2; export -f node
unshare -m --propagation unchanged bash -c 'node ep3
  until [ -e /tmp/lose ]; do sleep 1; done; mount -t tmpfs none /software
  until [ -e /tmp/mend ]; do sleep 1; done; umount /software' &
for name in ep1 ep2 ep3; do await slots_advertised $name; done
for _ in $(seq 7); do for user in alice bob; do submit $user executable=/software/bin/sim transfer_executable=false arguments=3 'queue 8'; done; done >/dev/null
sleep 12; touch /tmp/lose; echo "truth: $(date +%T) ep3 loses /software"
sleep 25; touch /tmp/mend; sleep 5; condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sed 's/^/truth: held: /'
condor_release -all; echo "truth: $(date +%T) mended, jobs released"
await queue_is_done; truth
