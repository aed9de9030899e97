summary: An execute node cannot make its jobs' scratch folders.
title: The {{ daemon }} could not set up scratch folders
meaning: A starter could not make or set up a job's folder under EXECUTE.
impact: The node takes jobs and fails each before it starts.
advice: >-
  Check that the folder that `condor_config_val EXECUTE` names is mounted, can be written and has space. `condor_off
  -peaceful -startd -name {{ execute_host }}` takes the node out meanwhile, and lets its running jobs finish.
diagnosis:
  - grep -hE 'create dir' "$(condor_config_val LOG)"/StarterLog* | tail
  - condor_config_val EXECUTE
messages:
  - log: [startd, starter]
    pattern: 'couldn''t (?:create dir|chown dir|move to) (?P<about>.*): (?P<detail>[^:\n]*+)(?=\n)'
    sample: 'couldn''t create dir /var/lib/condor/execute/dir_7: Read-only file system'
  - log: [startd, starter]
    pattern: (?P<detail>Failed to create scratch directory|UNABLE TO SET PERMISSIONS ON EXECUTE DIRECTORY|Could not encrypt execute directory|Scratch execute directory disappeared)
    sample: Scratch execute directory disappeared unexpectedly, declining to put job on hold.
  - log: startd
    pattern: 'stat\(\) failed on execute path \((?P<about>.*?)\), (?P<detail>errno: .*)'
    sample: 'stat() failed on execute path (/scratch/condor), errno: 2 (No such file or directory)'
noun: folder
peer: any
per_hour: {warning: 1, alert: 3}
causes: [disk_full]
stops_daemons: true
alert:
  name: HTCondorScratchFolderFailing
  severity: warning
  labels: [daemon, kind]
  on_node: true
