# 25.14. bob has mistyped a server's name in 20 jobs. alice uses the right one.
export CONDOR_CURL_MAX_RETRY_ATTEMPTS=1
web_server origin.example.org; three_nodes
submit bob executable=s.sh transfer_input_files=http://orgin.example.invalid:8080/200/data 'queue 20'
submit alice executable=s.sh transfer_input_files=http://origin.example.org:8080/200/data 'queue 12'
await queue_is_done; await queue_is_done; sleep 30; truth
