# 23.9. origin.example.org sends 2 kB a second of a large file, so jobs hold their slots and never begin.
echo '127.0.0.1 origin.example.org' >>/etc/hosts
python3 -c '
import http.server as h, time
class Handler(h.BaseHTTPRequestHandler):
    def do_GET(s):
        s.send_response(200); s.send_header("Content-Length", "99999999"); s.end_headers()
        while True:
            s.wfile.write(b"x" * 2048); s.wfile.flush(); time.sleep(1)
h.ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()' 2>/dev/null &
sleep 2; submit alice executable=s.sh arguments=1 transfer_input_files=http://origin.example.org:8080/f 'queue 5'
sleep 160; truth
