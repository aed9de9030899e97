summary: An HTCondor process left a stack dump.
meaning: A log holds a stack dump, or the folder a core file, and no line of MasterLog goes with it.
impact: A starter or shadow that crashes ends its job's run.
advice: Report the stack to the HTCondor developers with the version, or try another release.
causes: [master_died]
