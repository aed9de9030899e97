summary: The HTCondor master died, and its daemons went with it.
meaning: >-
  The master logged a fatal error or killed its daemons, or they logged that their parent went away. A master
  that meets a broken configuration file on a reload dies without a word.
impact: HTCondor is down on this host, and nothing in HTCondor will start it again.
advice: >-
  Run `condor_config_val LOG`: if a configuration file is broken, it names the file and the line. Fix the cause,
  then start HTCondor with `systemctl restart condor` (untested).
diagnosis:
  - condor_config_val LOG
  - pgrep -a condor_master
per_hour: {alert: 1}
alert:
  name: HTCondorMasterDied
  severity: critical
  labels: [daemon]
  for: 2m
  description: The master on {{ host }} has died, and has not been started again.
  words_for: daemon
  when: It fires at the first death.
