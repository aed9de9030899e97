# 25.14. store.example.org takes 50 s to accept each job's output. fast.example.org takes it at once.
echo '127.0.0.1 store.example.org fast.example.org' >>/etc/hosts
python3 -c '
import http.server as h, time
class Handler(h.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    def do_PUT(s):
        s.rfile.read(int(s.headers.get("Content-Length") or 0)); time.sleep(50 * ("store" in s.headers["Host"]))
        s.send_response(200); s.send_header("Content-Length", "0"); s.end_headers()
h.ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()' 2>/dev/null &
EP1=NUM_CPUS=4 EP2=NUM_CPUS=4 EP3=NUM_CPUS=4 three_nodes
for _ in 1 2; do for user in alice bob; do for to in fast:3 store:5; do
  submit $user executable=big.sh transfer_output_files=b.bin "transfer_output_remaps=\"b.bin=http://${to%:*}.example.org:8080/b\"" "queue ${to#*:}"
done; done; sleep 10; done
sleep 115; truth
