summary: The gridmanager or one of its helpers failed.
title: The gridmanager failed
meaning: condor_gridmanager exited with an error or could not be started, or a GAHP server of its failed.
impact: One user's grid universe jobs are not submitted or followed until it runs again.
advice: Read the end of that user's GridmanagerLog.
diagnosis:
  - grep -hE 'condor_gridmanager' "$(condor_config_val LOG)"/SchedLog* | tail
messages:
  - log: [schedd, gridmanager]
    pattern: condor_gridmanager \(PID \d{1,18}+, (?:user|owner) (?P<about>[^)\n]*+)\) (?P<detail>exited (?!with return code 0\b)[^.\n]*+)
    sample: condor_gridmanager (PID 9, user alice) exited with return code 4.
  - log: [schedd, gridmanager]
    pattern: '(?P<detail>GAHP command ''\w+'' failed.*|GAHP: Failed to .*|StartOrFindGManager: .*|The gridmanager had a problem .*)'
    sample: GAHP command 'CONDOR_JOB_SUBMIT' failed
noun: user
peer: schedd
usual_at_stops: true
per_hour: {warning: 1, alert: 5}
alert:
  name: HTCondorGridmanagerFailing
  severity: warning
  labels: [daemon, kind]
