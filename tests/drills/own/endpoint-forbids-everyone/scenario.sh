# 25.14. origin.example.org works at first, and then answers 403 to all three users. cache.example.org keeps working.
export CONDOR_CURL_MAX_RETRY_ATTEMPTS=1
useradd -m carol 2>/dev/null; cp -a ~alice/w ~carol; chown -R carol: ~carol/w
web_server origin.example.org cache.example.org; three_nodes
fetch() { submit "$1" executable=s.sh 'arguments=1 0' "transfer_input_files=http://$2.example.org:8080/$3/data" "queue $4"; }
for user in alice bob carol; do fetch $user origin 200 3; done
await queue_is_done
for user in alice bob carol; do fetch $user origin 403 10; fetch $user cache 200 3; done
await queue_is_done; await queue_is_done; sleep 30; truth
