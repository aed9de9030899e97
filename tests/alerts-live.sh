# Three nodes that two users keep busy. While /tmp/broken exists, every job on ep2 exits 127.
printf '#!/bin/sh\n[ -e /tmp/broken ] && sleep 1 && exit 127\nexec "$@"\n' >/usr/local/bin/wrapper
chmod +x /usr/local/bin/wrapper
rm -f /tmp/broken
_CONDOR_CLAIM_WORKLIFE=20 EP2=USER_JOB_WRAPPER=/usr/local/bin/wrapper three_nodes
while sleep 5; do
  for user in alice bob; do
    idle=$(timeout 5 condor_q $user -idle -af ClusterId 2>/dev/null) || continue
    [ "$(wc -w <<<"$idle")" -ge 8 ] || submit $user executable=s.sh arguments=8 'queue 20' >/dev/null
  done
done &
