summary: Jobs on this node exit with code 127.
title: Jobs on this node exit with code 127, for a command or a library that was not found
meaning: The starter saw a job's process exit with the code that a shell gives when it cannot find a program.
impact: >-
  These jobs leave the queue as failed. This node's logs cannot tell whether the node or the jobs are at fault.
advice: >-
  See the status page of the access point, which compares this node with others. If the same jobs run well
  elsewhere, `condor_off -peaceful -startd -name {{ execute_host }}` takes this node out while you look for what
  it lacks, such as a mount.
messages:
  - log: starter
    pattern: 'Process exited, pid=\d+, status=127\b'
    sample: Process exited, pid=228, status=127
severity: info
per_hour: {info: 5}
causes: [bad_node, job_failed, job_loop, shared_failure]
