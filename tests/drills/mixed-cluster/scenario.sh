# 23.9. Job 1.2 of alice asks for more memory than any node has, unlike the two before it. bob's uploads to store.example.org take 35 s, and all of his held jobs are released by hand.
echo '127.0.0.1 store.example.org' >>/etc/hosts
python3 -c '
import http.server as h, time
class Handler(h.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    def do_PUT(s):
        s.rfile.read(int(s.headers.get("Content-Length") or 0)); time.sleep(35)
        s.send_response(200); s.send_header("Content-Length", "0"); s.end_headers()
h.ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()' 2>/dev/null &
submit alice executable=s.sh arguments=2 'request_memory=$(mb)' 'queue mb in (64, 64, 999999)'
submit bob executable=big.sh transfer_output_files=b.bin output_destination=http://store.example.org:8080/out 'queue 5'
submit bob executable=s.sh request_gpus=1 'queue 3'
for n in $(seq 13); do
  submit alice executable=s.sh arguments=1 'queue 1'; sleep 11
  case $n in 2) condor_hold 3 ;; 4) submit bob executable=big.sh transfer_output_files=b.bin output_destination=http://store.example.org:8080/out 'queue 5' ;; 9) condor_release 3 ;; esac
done >/dev/null
truth
