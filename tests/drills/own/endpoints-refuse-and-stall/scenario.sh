# 25.14. down.example.org refuses connections, slow.example.org accepts them and never answers, good.example.org works.
export CONDOR_CURL_MAX_RETRY_ATTEMPTS=1
web_server good.example.org down.example.org slow.example.org
python3 -c 'import socket, time; s = socket.create_server(("127.0.0.1", 8082), backlog=99); time.sleep(999)' &
three_nodes
for user in alice bob; do
  submit $user executable=s.sh transfer_input_files=http://good.example.org:8080/200/f 'queue 5'
  submit $user executable=s.sh transfer_input_files=http://down.example.org:8081/f 'queue 11'
  submit $user executable=s.sh +LowSpeedTime=5 transfer_input_files=http://slow.example.org:8082/f 'queue 6'
done
await queue_is_done; await queue_is_done; sleep 30; truth
