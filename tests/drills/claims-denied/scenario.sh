# 25.14. ep2 lets nobody claim it, as its DENY_DAEMON names everyone. ep3 lost power and left its ad behind. ep1 works.
export _CONDOR_CLAIM_WORKLIFE=0; condor_off -fast -daemon startd
node ep1; node ep2 'STARTD.DENY_DAEMON=*' SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION=false; node ep3
for name in ep1 ep2 ep3; do await slots_advertised $name; done
kill -KILL $(sed -n 's/.*\*\* PID = \([0-9]*\).*/\1/p' /var/nodes/ep3/log/{Master,Start}Log)
for _ in $(seq 9); do for user in alice bob; do submit $user executable=s.sh arguments=6 'queue 3'; done; sleep 15; done >/dev/null
truth; condor_status -af Name State | sed 's/^/truth: /'
