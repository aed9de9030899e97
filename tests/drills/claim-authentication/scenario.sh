# 23.9. The only node wants Kerberos of whoever claims it, and the schedd offers only FS.
condor_off -fast -daemon startd
configure SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION=false; sleep 3
node ep1 SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION=false SEC_DAEMON_AUTHENTICATION_METHODS=KERBEROS SEC_DAEMON_AUTHENTICATION=REQUIRED
await slots_advertised ep1
submit alice executable=s.sh arguments=1 'queue 4'; sleep 100
truth
