# 25.14. An upgrade has left the access point without a working condor_shadow for 40 s, so no job can start.
cp /usr/sbin/condor_shadow /usr/local/bin/shadow; configure SHADOW=/usr/local/bin/shadow
three_nodes
submit alice executable=s.sh 'arguments=1 0' 'queue 6'; await queue_is_done; await sh -c '! pgrep -x shadow'
rm /usr/local/bin/shadow
for user in alice bob; do submit $user executable=s.sh 'arguments=2 0' 'queue 8'; done
sleep 40; cp /usr/sbin/condor_shadow /usr/local/bin/shadow
await queue_is_done; sleep 30; truth
