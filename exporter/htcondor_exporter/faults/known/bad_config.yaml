summary: A daemon cannot use one of its settings.
title: The {{ daemon }} has an invalid setting in its configuration
meaning: When it last read its configuration, the daemon logged that a setting is invalid.
impact: The setting has no effect. A startd whose START does not parse stays up and matches no job.
advice: >-
  `condor_config_val -verbose {{ setting }}` gives the setting's file and line, though it does not check the
  syntax. Fix it, then run `condor_reconfig`.
diagnosis:
  - condor_config_val -verbose {{ setting }}
  - htcondor-exporter explain "$(condor_config_val LOG)"
messages:
  - log: daemons
    pattern: 'Invalid expression (?P<about>[A-Za-z][\w.]{0,63}+): (?P<detail>.*)'
    sample: 'Invalid expression START: ''(Owner == "alice"'''
  - log: daemons
    pattern: 'WARNING: ignoring invalid (?P<about>[A-Za-z][\w.]{0,63}+) expression : (?P<detail>.*)'
    sample: 'WARNING: ignoring invalid SYSTEM_PERIODIC_HOLD expression : (a'
  - log: daemons
    pattern: '(?:ERROR: Failed to parse|Failed to parse|Error parsing) (?P<about>[A-Z][A-Z\d_]{3,63}+) expression'
    sample: Failed to parse SYSTEM_ON_VACATE_COOL_DOWN expression, ignoring it.
  - log: daemons
    pattern: '(?P<about>CURB_MATCHMAKING|TransferQueueUserExpr) is set to an invalid expression: (?P<detail>.*)'
    sample: 'CURB_MATCHMAKING is set to an invalid expression: (a'
  - log: daemons
    pattern: (?P<about>JOB_TRANSFORM_\w{1,40}+) (?P<detail>(?:macro|classad) .*)
    sample: JOB_TRANSFORM_Site macro stream malformed, ignoring. (err=-1) no such command
  - log: daemons
    pattern: Unable to parse submit requirement (?:reason |)(?P<about>\w{1,64}+)
    sample: Unable to parse submit requirement MinMemory, ignoring.
    prefix: SUBMIT_REQUIREMENT_
  - log: daemons
    pattern: Ignoring route entry in (?P<about>JOB_ROUTER_ROUTE_\w{1,40}+)
    sample: Ignoring route entry in JOB_ROUTER_ROUTE_Slurm
  - log: daemons
    pattern: 'invalid configuration : (?P<about>[A-Za-z][\w.]{0,63}+)='
    sample: 'invalid configuration : STARTD_DETECT_GPUS=yes  see the manual for correct usage'
  - log: daemons
    pattern: 'Warning: Configuration file sets ''(?P<about>[A-Za-z][\w.]{0,63}+)='
    sample: 'Warning: Configuration file sets ''COLLECTOR_HOST=:9618''.  This does not look like a valid host name'
  - log: master
    pattern: '[A-Z_\d]{1,40}+ is in the (?P<about>DAEMON_LIST) parameter, but (?P<detail>.*)'
    sample: SHEDD is in the DAEMON_LIST parameter, but there is no executable path for it defined in the config files!
  - log: startd
    pattern: '(?:ERROR: Bad description of|Can''t parse attribute [^ \n]++ in description of|Unknown attribute [^ \n]++ in) slot type (?P<about>\d{1,4})'
    sample: Can't parse attribute "cpu" in description of slot type 1
    prefix: SLOT_TYPE_
noun: setting
per_hour: {alert: 1}
causes: [master_died, crash_loop]
stops_daemons: true
alert:
  name: HTCondorBadConfiguration
  severity: warning
  labels: [daemon, setting]
  description: The {{ daemon }} on {{ host }} cannot use its setting {{ setting }}.
  when: It fires at the first such line.
