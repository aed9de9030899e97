# 25.14. bob makes his own folder read-only while his 24 jobs are queued, so their output cannot be written.
three_nodes
su bob -c 'mkdir ~/w/results'
submit bob executable=big.sh initialdir=results log=/home/bob/w/job.log 'queue 24'
chmod 555 /home/bob/w/results
submit alice executable=big.sh 'queue 6'
await queue_is_done; await queue_is_done; sleep 30; truth
