summary: An execute node cannot clean up after jobs.
title: The startd could not clean up after jobs
meaning: A starter did not exit when it was told to, or a job's scratch folder could not be deleted.
impact: Processes and files that are left behind hold memory and disk that later jobs need.
advice: >-
  Look for processes that wait for a dead mount (state D in `ps -eo stat,pid,user,wchan,cmd`), and for old folders
  under `condor_config_val EXECUTE`.
messages:
  - log: startd
    pattern: '(?:[\w.\[\]-]{1,100}+: |)starter \(pid \d+\) (?P<detail>is not responding to the request to hardkill its job)'
    sample: 'slot1_1: starter (pid 9) is not responding to the request to hardkill its job.  The startd will now directly hard kill the starter and all its decendents.'
  - log: startd
    pattern: '(?:[\w.\[\]-]{1,100}+: |)(?P<detail>error killing process family of starter)'
    sample: 'error killing process family of starter with pid 9'
    repeats: true
  - log: startd
    pattern: '(?P<detail>Delete of execute directory ''.*'' failed)'
    sample: 'Delete of execute directory ''/scratch/dir_9'' failed. will try again later'
usual_at_stops: true
severity: info
per_hour: {info: 10}
causes: [procd, hold, hook]
