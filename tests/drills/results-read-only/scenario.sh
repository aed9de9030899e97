# 25.14. The access point's /results turns read-only for 35 s, so both users' output cannot come back. It is remounted, and the jobs are released and succeed. Meanwhile 12 jobs of bob's name an input that he never made.
three_nodes; mkdir -p /results; mount -t tmpfs -o mode=1777 none /results
work() { for user in alice bob; do submit $user executable=big.sh transfer_output_files=b.bin "transfer_output_remaps=\"b.bin=/results/$user.\$(Cluster).\$(Process)\"" "queue $1"; done; }
work 24; sleep 18
until mount -o remount,ro /results; do sleep 0.2; done; echo "truth: $(date +%T) /results read-only"
sleep 10; submit bob executable=s.sh transfer_input_files=calib.dat priority=5 'queue 12'; sleep 25
mount -o remount,rw /results; echo "truth: $(date +%T) /results writable"; sleep 10
condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sed 's/^/truth: held: /'
condor_release -constraint 'HoldReasonSubCode == 30'; echo "truth: $(date +%T) released"
await queue_is_done; for _ in 1 2 3; do work 3; sleep 12; done; truth
