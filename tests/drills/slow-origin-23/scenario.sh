# 23.9, which keeps no epoch history. origin.example.org takes 45 s over a small file, and cache.example.org is fast.
echo '127.0.0.1 origin.example.org cache.example.org' >>/etc/hosts
python3 -c '
import http.server as h, time
class Handler(h.BaseHTTPRequestHandler):
    def do_GET(s):
        s.send_response(200); s.send_header("Content-Length", str(45 * 4096)); s.end_headers()
        for _ in range(45):
            s.wfile.write(b"x" * 4096); s.wfile.flush(); time.sleep("origin" in s.headers["Host"])
h.ThreadingHTTPServer(("127.0.0.1", 8080), Handler).serve_forever()' 2>/dev/null &
sleep 2
submit alice executable=s.sh arguments=1 transfer_input_files=http://origin.example.org:8080/f 'queue 8'
submit bob executable=s.sh arguments=1 transfer_input_files=http://cache.example.org:8080/f 'queue 4'
sleep 50; await queue_is_done; truth
