# 25.14. ep2 still names the old central manager, where nothing listens. It runs, but never joins the pool.
echo '127.0.0.1 old-cm.pool.example' >>/etc/hosts
condor_off -fast -daemon startd
node ep1; node ep2 COLLECTOR_HOST=old-cm.pool.example:9700; await slots_advertised ep1
submit alice executable=s.sh 'arguments=2 0' 'queue 8'
sleep 100; truth; condor_status -af Machine | sort -u | sed 's/^/truth: in the pool: /'
