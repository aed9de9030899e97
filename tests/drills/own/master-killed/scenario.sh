# 23.9. The master is killed with SIGKILL. Its daemons notice and stop.
submit alice executable=s.sh arguments=300 'queue 2'; sleep 10
kill -KILL "$(pgrep -x condor_master)"
for _ in $(seq 140); do pgrep -x 'condor_(schedd|startd|collecto|negotiat)' >/dev/null && sleep 1; done; sleep 10
echo "truth: still running:" $(ps -e -o stat=,comm= | awk '$1 !~ /Z/ && /condor/ { print $2 }')
