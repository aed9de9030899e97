summary: Jobs exited with an error or were killed by a signal.
area: jobs
meaning: The job's program ended with a code other than 0, or by a signal, and no node is to blame.
impact: HTCondor counts the job as done unless its submit file asks for a retry.
advice: Read the job's error file.
diagnosis:
  - condor_history {{ job }} -limit 1 -af ExitCode MemoryUsage DiskUsage Err
per_hour: {warning: 50}
