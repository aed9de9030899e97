# 25.14. Something else has filled ep2's scratch disk, so input files cannot be written there. The access point is fine.
three_nodes
mount -t tmpfs -o size=8m,mode=755,uid="$(id -u condor)" none /var/nodes/ep2/execute
head -c 7500000 /dev/zero >/var/nodes/ep2/execute/filler
for user in alice bob; do
  su $user -c 'head -c 1000000 /dev/zero >~/w/in.dat'
  submit $user executable=s.sh 'arguments=6 0' transfer_input_files=in.dat 'queue 24'
done
await queue_is_done; sleep 30; truth
