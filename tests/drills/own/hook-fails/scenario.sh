# 25.14. ep3's PREPARE_JOB hook exits 1 for every job.
printf '#!/bin/sh\ncat >/dev/null; exit 1\n' >/usr/local/bin/prepare; chmod +x /usr/local/bin/prepare
EP3='STARTER_DEFAULT_JOB_HOOK_KEYWORD=SITE SITE_HOOK_PREPARE_JOB=/usr/local/bin/prepare' three_nodes
for user in alice bob; do submit $user executable=s.sh 'arguments=5 0' 'queue 20'; done
await queue_is_done; await queue_is_done; sleep 30; truth
