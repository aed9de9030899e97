summary: A daemon lost contact with the procd.
title: The {{ daemon }} lost contact with the procd
meaning: Calls to condor_procd, which tracks the processes of every job, failed.
impact: Jobs cannot be measured or killed, and a daemon that cannot get the procd back exits.
advice: Read ProcLog, and look for what killed the procd.
messages:
  - log: any
    pattern: 'ProcFamilyClient: failed|continue_family: ProcD communication error|get_usage: ProcD communication error|kill_family: ProcD communication error|register_subfamily: ProcD communication error|signal_process: ProcD communication error|snapshot: ProcD communication error|suspend_family: ProcD communication error|track_family_via_cgroup: ProcD communication error|unregister_subfamily: ProcD communication error|error writing to named pipe|ProcD has failed'
    sample: 'ProcFamilyClient: failed to start connection with ProcD'
  - log: any
    pattern: 'ProcFamilyClient: error|LocalClient: error|recover_from_procd_error: |error opening [^ \n]*procd_pipe'
    sample: 'recover_from_procd_error: error initializing ProcFamilyClient'
    repeats: true
  - log: any
    pattern: 'error opening watchdog pipe (?P<detail>.*)'
    sample: 'error opening watchdog pipe /run/condor/procd_pipe.watchdog: No such file or directory (2)'
    repeats: true
  - log: any
    pattern: 'ProcFamilyProxy: error'
    sample: 'ProcFamilyProxy: error initializing ProcFamilyClient'
    repeats: true
peer: any
usual_at_stops: true
causes: [master_died]
stops_daemons: true
