# 25.14. The name of data.example.org does not resolve for 25 s. It is mended, and the released jobs succeed. Later calib.example.org answers 502 until the log ends.
three_nodes; rm -f /tmp/broken; echo '127.0.0.1 calib.example.org' >>/etc/hosts; cp /etc/hosts /tmp/hosts.without; echo '127.0.0.1 data.example.org' >>/etc/hosts
python3 -c '
import http.server as h, os
class Handler(h.BaseHTTPRequestHandler):
    def do_GET(s):
        s.send_response(502 if "calib" in s.headers["Host"] and os.path.exists("/tmp/broken") else 200)
        s.send_header("Content-Length", "2"); s.end_headers(); s.wfile.write(b"hi")
h.ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()' 2>/dev/null &
round() { for user in alice bob; do for server in data calib; do
  submit $user executable=s.sh arguments=1 transfer_input_files=http://$server.example.org:8080/in.dat 'queue 2'; done; done >/dev/null; sleep 7; }
round; round; cat /tmp/hosts.without >/etc/hosts; echo "truth: $(date +%T) data.example.org lost"
for _ in 1 2 3 4; do round; done
echo '127.0.0.1 data.example.org' >>/etc/hosts; sleep 3; condor_q -all -hold -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sed 's/^/truth: held: /'
condor_release -all; echo "truth: $(date +%T) data.example.org back, jobs released"
for _ in $(seq 7); do round; done; touch /tmp/broken; echo "truth: $(date +%T) calib.example.org broken"
for _ in 1 2 3 4; do round; done; sleep 4; truth
