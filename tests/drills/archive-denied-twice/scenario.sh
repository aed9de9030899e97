# 25.14. Twice, 100 s apart, a configuration run takes write permission from the access point's /archive. The first time it is mended, and the released jobs succeed. The second lasts.
three_nodes; rm -rf /archive; install -d -m 1777 /archive
for _ in $(seq 16); do for user in alice bob; do
  submit $user executable=big.sh transfer_output_files=b.bin 'transfer_output_remaps="b.bin=/archive/$(Cluster).$(Process)"' 'queue 8'
done; done >/dev/null
sleep 12; chmod 755 /archive; echo "truth: $(date +%T) /archive closed"
sleep 20; chmod 1777 /archive; sleep 4; condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sed 's/^/truth: held: /'
condor_release -all; echo "truth: $(date +%T) /archive open, jobs released"
sleep 100; chmod 755 /archive; echo "truth: $(date +%T) /archive closed"
sleep 25; truth
