# 25.14. data.example.org is stopped three times for 12 s. The jobs release themselves and all succeed. Later the negotiator crashes at every start, until the log ends.
export CONDOR_CURL_MAX_RETRY_ATTEMPTS=1; three_nodes; web_server data.example.org; server=$!; sleep 2
(for _ in $(seq 33); do for user in alice bob; do submit $user executable=s.sh arguments=2 transfer_input_files=http://data.example.org:8080/200/f 'periodic_release=time() - EnteredCurrentStatus > 15' 'queue 2'; done; sleep 6; done) >/dev/null &
for _ in 1 2 3; do
  sleep 20; kill $server; echo "truth: $(date +%T) server down"
  sleep 12; web_server data.example.org; server=$!; echo "truth: $(date +%T) server up"
done
sleep 55
for _ in 1 2 3 4; do await pgrep -f '^condor_negotiator'; sleep 2; kill -SEGV "$(sed -n 's/.*condor_negotiator", pid and pgroup = //p' /var/log/condor/MasterLog | tail -1)"; echo "truth: $(date +%T) negotiator crashed"; sleep 3; done
truth
