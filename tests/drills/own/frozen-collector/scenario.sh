# 23.9. The collector stops answering but does not exit, so no new job is matched.
submit alice executable=s.sh 'arguments=1 0' 'queue 8'; await queue_is_done
kill -STOP "$(pgrep -x condor_collecto)"
submit bob executable=s.sh 'arguments=1 0' 'queue 8'; sleep 165; truth
