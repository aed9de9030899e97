# 25.14. The nodes hold jobs that outgrow their slot. alice's use too much memory, and bob's too much disk.
configure 'use POLICY : Hold_If_Memory_Exceeded' 'use POLICY : Hold_If_Disk_Exceeded' \
  STARTER_INITIAL_UPDATE_INTERVAL=2 STARTER_UPDATE_INTERVAL=2 POLLING_INTERVAL=2 PID_SNAPSHOT_INTERVAL=1
three_nodes
su alice -c 'cd ~/w; printf "#!/usr/bin/python3\nimport time\nx = b\"x\" * 300_000_000\ntime.sleep(80)\n" >memory.py; chmod +x memory.py'
su bob -c 'cd ~/w; printf "#!/bin/sh\nhead -c 30000000 /dev/zero >junk\nsleep 80\n" >disk.sh; chmod +x disk.sh'
for user in alice bob; do submit $user executable=s.sh 'arguments=1 0' 'queue 4'; done
submit alice executable=memory.py 'queue 7'
submit bob executable=disk.sh 'queue 5'
await queue_is_done; sleep 30; truth
