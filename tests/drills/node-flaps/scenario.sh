# 23.9. ep1's automounter flaps: five times, every job there exits 126 for 12 s, with 28 s of good runs in between. The log ends in the fifth.
printf '#!/bin/sh\n[ -e /tmp/broken ] && exit 126\nexec "$@"\n' >/usr/local/bin/wrapper; chmod +x /usr/local/bin/wrapper; rm -f /tmp/broken
export _CONDOR_CLAIM_WORKLIFE=8; EP1=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
for _ in $(seq 20); do for user in alice bob; do submit $user executable=s.sh arguments=4 'queue 12'; done; done >/dev/null
for flap in 1 2 3 4 5; do
  sleep 28; touch /tmp/broken; echo "truth: $(date +%T) ep1 broken"; sleep 12
  [ $flap = 5 ] || { rm /tmp/broken; echo "truth: $(date +%T) ep1 mended"; }
done; truth
