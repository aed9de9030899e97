# Keeps the pool up until the test, which uses HTCondor's tools from outside, is done.
touch /var/log/condor/.ready
await test -e /var/log/condor/.done
condor_off -master -fast
