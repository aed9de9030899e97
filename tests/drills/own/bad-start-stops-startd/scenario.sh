# 23.9. ep2 is given a START with a syntax error, so its startd dies at every start. The other nodes do the work.
condor_off -fast -daemon startd
node ep1; node ep2 'START=(Owner == "alice"'; node ep3; await slots_advertised ep1; await slots_advertised ep3
for user in alice bob; do submit $user executable=s.sh 'arguments=2 0' 'queue 6'; done
sleep 80; truth
