# 25.14. Six grid jobs are bound for ce.example.org, where nothing listens.
echo '127.0.0.1 ce.example.org' >>/etc/hosts
configure GRIDMANAGER_RESOURCE_PROBE_INTERVAL=20
submit alice universe=grid 'grid_resource=condor ce.example.org ce.example.org:9619' executable=s.sh 'queue 6'
submit bob executable=s.sh 'arguments=1 0' 'queue 4'
sleep 80; truth; condor_status -grid -af Name GridResourceUnavailableTime | sed 's/^/truth: /'
