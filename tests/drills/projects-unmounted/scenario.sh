# 23.9. Three users work in /projects/NAME, which the access point loses for 30 s, so that jobs of bob and carol are held. It comes back. bob releases his, which succeed. carol removes hers and submits them again.
id carol || useradd -m carol; three_nodes; rm -rf /projects; mkdir /projects
for user in alice bob carol; do install -d -o $user /projects/$user /home/$user/w; install -o $user /home/alice/w/s.sh /projects/$user/; done
work() { submit $1 initialdir=/projects/$1 executable=/projects/$1/s.sh 'output=out.$(Cluster).$(Process)' arguments=5 "queue $2"; }
for user in alice bob carol; do work $user 20; done
sleep 25; mount -t tmpfs none /projects; echo "truth: $(date +%T) /projects lost"
sleep 30; umount /projects; echo "truth: $(date +%T) /projects back"; sleep 15
condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sed 's/^/truth: held: /'
condor_release alice; condor_release bob; condor_rm carol; work carol 12; echo "truth: $(date +%T) released, and carol's removed"
await queue_is_done; for _ in 1 2 3; do for user in alice bob carol; do work $user 2; done; sleep 12; done; truth
