# 23.9. Every job on ep1 dies of SIGBUS for 20 s. It is mended and runs jobs well for 100 s. Then it lacks a library, and every job there exits 127 until the log ends.
printf '#!/bin/sh\n[ -e /tmp/bus ] && kill -BUS $$\n[ -e /tmp/lib ] && { echo "error while loading shared libraries: libgsl.so.27" >&2; exit 127; }\nexec "$@"\n' >/usr/local/bin/wrapper
chmod +x /usr/local/bin/wrapper; rm -f /tmp/bus /tmp/lib
export _CONDOR_CLAIM_WORKLIFE=8; EP1=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
for _ in $(seq 22); do for user in alice bob; do submit $user executable=s.sh arguments=3 'queue 12'; done; done >/dev/null
sleep 10; touch /tmp/bus; echo "truth: $(date +%T) ep1 SIGBUS"
sleep 20; rm /tmp/bus; echo "truth: $(date +%T) ep1 mended"
sleep 100; touch /tmp/lib; echo "truth: $(date +%T) ep1 lacks a library"
sleep 25; truth
