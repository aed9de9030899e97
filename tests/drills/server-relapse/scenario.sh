# 25.14. data.example.org answers 404 to everyone for 20 s. It is mended and the held jobs are released and succeed. Then it breaks again.
echo '127.0.0.1 data.example.org' >>/etc/hosts; rm -f /tmp/broken
python3 -c '
import http.server as h, os
class Handler(h.BaseHTTPRequestHandler):
    def do_GET(s):
        s.send_response(404 if os.path.exists("/tmp/broken") else 200); s.send_header("Content-Length", "2"); s.end_headers(); s.wfile.write(b"hi")
h.ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()' 2>/dev/null &
three_nodes
(for _ in $(seq 39); do for user in alice bob; do submit $user executable=s.sh arguments=2 transfer_input_files=http://data.example.org:8080/f 'queue 3'; done; sleep 5; done) >/dev/null &
sleep 10; touch /tmp/broken; sleep 20; rm /tmp/broken; sleep 3; condor_release -all
sleep 150; touch /tmp/broken; sleep 32; truth
