# 25.14. Jobs finish their work, but store.example.org answers 500 to every upload. archive.example.org takes them.
export CONDOR_CURL_MAX_RETRY_ATTEMPTS=1
web_server store.example.org archive.example.org; three_nodes
for user in alice bob; do
  submit $user executable=big.sh transfer_output_files=b.bin 'transfer_output_remaps="b.bin=http://archive.example.org:8080/200/b"' 'queue 4'
  submit $user executable=big.sh transfer_output_files=b.bin 'transfer_output_remaps="b.bin=http://store.example.org:8080/500/b"' 'queue 12'
done
await queue_is_done; sleep 30; truth
