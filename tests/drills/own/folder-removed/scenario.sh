# 25.14. alice removes the folder of her 14 queued jobs. bob's jobs are fine, and so is the pool.
three_nodes
su alice -c 'mkdir ~/w/gone'
submit alice executable=s.sh initialdir=gone log=/home/alice/w/job.log 'requirements=time()-QDate>6' 'queue 14'
rm -r /home/alice/w/gone
submit bob executable=s.sh 'arguments=2 0' 'queue 10'
await queue_is_done; sleep 30; truth
