summary: A daemon cannot use one of its settings.
title: The {{ daemon }} has an invalid setting in its configuration
meaning: When it last read its configuration, the daemon logged that a setting is invalid.
impact: The setting has no effect until it is fixed.
advice: >-
  `condor_config_val -verbose {{ setting }}` gives the setting's file and line, though it does not check the
  syntax. Fix it, then run `condor_reconfig`.
diagnosis:
  - condor_config_val -verbose {{ setting }}
  - htcondor-exporter explain "$(condor_config_val LOG)"
messages:
  - log: job_router
    pattern: 'JobRouter WARNING: (?P<detail>JOB_ROUTER_ENTRIES[A-Z_, ]{1,200}+are no longer supported|one or more of JOB_ROUTER_ENTRIES.{1,100}? will be ignored)'
    sample: 'JobRouter WARNING: JOB_ROUTER_ENTRIES_FILE, JOB_ROUTER_ENTRIES are no longer supported. New configuration'
    prefix: JOB_ROUTER_ROUTE_NAMES
    variant: old_routes
  - log: [startd, schedd]
    pattern: 'CronJobParams: (?P<detail>No path found|Unknown job mode|No job period found|Invalid job period found|Invalid period modifier) (?:''.'' |)for (?:job |)''?(?P<about>[^'' \n]{1,100}+)'
    sample: 'CronJobParams: No path found for job ''health''; skipping'
    prefix: CRON_
    variant: cron_skipped
  - log: [startd, schedd]
    pattern: 'CronJobParams: (?P<detail>Failed to initialize \w++).* for job (?P<about>[^ \n]{1,100}+)'
    sample: 'CronJobParams: Failed to initialize arguments for job health'
    prefix: CRON_
    variant: cron_skipped
    repeats: true
  - log: daemons
    pattern: 'Invalid expression (?!START:)(?P<about>[A-Za-z][\w.]{0,63}+): (?P<detail>.*)'
    sample: 'Invalid expression RANK: ''(Owner == "alice"'''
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
  - log: daemons
    pattern: 'CONFIGURATION PROBLEM: Failed to insert ClassAd attribute (?P<about>[A-Za-z_][\w.]{0,63}+) '
    sample: 'CONFIGURATION PROBLEM: Failed to insert ClassAd attribute SiteName = North Campus.  The most common reason for this is that you forgot to quote a string value in the list of attributes being added to the STARTD ad.'
    variant: unquoted
  - log: job_router
    pattern: 'JobRouter WARNING: (?:none of |)(?P<about>JOB_ROUTER_ROUTE_NAMES).{1,200}? so (?P<detail>job routing will not take place)'
    sample: 'JobRouter WARNING: JOB_ROUTER_ROUTE_NAMES is not defined, so job routing will not take place.'
    variant: no_routes
  - log: job_router
    pattern: 'Ignoring the malformed route entry in (?P<about>JOB_ROUTER_ENTRIES\w{0,9}+)'
    sample: 'Ignoring the malformed route entry in JOB_ROUTER_ENTRIES, at offset 12 starting here:'
  - log: job_router
    pattern: '(?P<about>JOB_ROUTER_(?:ROUTE|TRANSFORM)_\w{1,40}+) (?P<detail>definition is empty|load error: .*)'
    sample: 'JOB_ROUTER_ROUTE_Slurm definition is empty, ignoring.'
  - log: schedd
    pattern: '(?P<about>START_VANILLA_UNIVERSE) expression (?P<detail>''.*'' does not parse)'
    sample: 'START_VANILLA_UNIVERSE expression ''(a'' does not parse, defaulting to TRUE'
  - log: schedd
    pattern: '(?P<about>FLOCK_COLLECTOR_HOSTS) (?P<detail>and FLOCK_NEGOTIATOR_HOSTS lists are not the same size)'
    sample: 'FLOCK_COLLECTOR_HOSTS and FLOCK_NEGOTIATOR_HOSTS lists are not the same size.Flocking disabled.'
  - log: schedd
    pattern: 'Submit requirement (?P<about>\w{1,40}+) (?P<detail>not defined)'
    sample: 'Submit requirement MinMemory not defined, ignoring.'
    prefix: SUBMIT_REQUIREMENT_
  - log: [schedd, startd]
    pattern: 'invalid (?P<about>[A-Z_]{1,64}+) \([^)\n]*+\): (?P<detail>must point to a valid directory)'
    sample: 'invalid PER_JOB_HISTORY_DIR (/var/lib/accounting): must point to a valid directory; disabling per-job history output'
  - log: startd
    pattern: 'Parse error in (?P<about>STARTD_HEALTH_EXPRS)'
    sample: 'Parse error in STARTD_HEALTH_EXPRS: {a'
  - log: startd
    pattern: '(?P<detail>No jobs will match) because of parse error in SLOT_REQUIREMENTS_CLAUSE (?P<about>\w{1,64}+)'
    sample: 'No jobs will match because of parse error in SLOT_REQUIREMENTS_CLAUSE Healthy = (a'
  - log: negotiator
    pattern: 'group quotas: WARNING: (?P<detail>ignoring group name .*)'
    sample: 'group quotas: WARNING: ignoring group name physics.cms with missing parent physics'
    prefix: GROUP_NAMES
  - log: daemons
    pattern: 'Unable to identify IP address from interfaces\. +None match (?P<about>NETWORK_INTERFACE)'
    sample: 'Unable to identify IP address from interfaces.  None match NETWORK_INTERFACE=eth9. Problems are likely.'
  - log: daemons
    pattern: 'Configuration Error (?P<detail>Line \d+ while reading .*)'
    sample: 'Configuration Error Line 12 while reading config source /etc/condor/config.d/50-site'
    variant: syntax
  - log: [schedd, collector]
    pattern: '(?:ERROR: |)ignoring (?P<about>GRIDMANAGER_SELECTION_EXPR|COLLECTOR_FORWARD_PROJECTION)'
    sample: 'ERROR: ignoring GRIDMANAGER_SELECTION_EXPR (a) - failed to parse'
  - log: startd
    pattern: 'Warning: (?P<about>DEFAULT_DRAINING_START_EXPR) is not valid'
    sample: 'Warning: DEFAULT_DRAINING_START_EXPR is not valid : (a'
  - log: startd
    pattern: 'Error accessing execute directory .{1,500}? specified in the configuration setting (?P<about>\w{1,64}+): (?P<detail>.*)'
    sample: 'Error accessing execute directory /scratch specified in the configuration setting EXECUTE: (errno=2) No such file or directory'
    variant: no_folder
  - log: daemons
    pattern: 'Invalid expression (?P<about>START): (?P<detail>.*)'
    sample: 'Invalid expression START: ''(Owner == "alice"'''
    variant: start
noun: setting
variants:
  unquoted:
    title: >-
      The {{ daemon }} leaves an attribute out of its ad, because its value in the configuration does not parse
    advice: >-
      `condor_config_val -verbose {{ setting }}` gives the setting's file and line. A text needs double quotes
      around it. Fix it, then run `condor_reconfig`.
  cron_skipped:
    title: The {{ daemon }} never runs a cron script, because its settings are wrong
    advice: >-
      `condor_config_val -dump _CRON_` prints the settings. Fix the script's, then run `condor_reconfig`.
  old_routes:
    title: The job router ignores routes that are in the old syntax
    advice: >-
      Rewrite each as JOB_ROUTER_ROUTE_<name>, and list the names in JOB_ROUTER_ROUTE_NAMES (untested). Version 23
      still reads the old ones with JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES = True.
  no_routes:
    title: The job router has no routes, and routes no job
    advice: >-
      Define each route as JOB_ROUTER_ROUTE_<name>, list the names in JOB_ROUTER_ROUTE_NAMES, and reconfigure the
      job router (untested). Routes in the old syntax of JOB_ROUTER_ENTRIES do not count, except in version 23
      with JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES = True.
  syntax:
    title: A configuration file has a syntax error
    advice: Fix the line that is named. `condor_config_val LOG` fails for as long as a file does not parse.
  loopback:
    title: The master listens only on the loopback address, though the last one had the network's
    advice: >-
      Unless that is meant, restart HTCondor now that the network is up, and have its service wait for the network
      at boot.
  no_folder:
    title: The startd cannot use the folder in which its jobs are to run
    advice: >-
      Mount or make the folder that `condor_config_val {{ setting }}` names, or correct the setting. Then restart
      the startd.
  start:
    title: The startd is up but matches no job, because of an invalid setting in its configuration
    advice: >-
      `condor_config_val -verbose START` gives the setting's file and line, though it does not check the syntax. Fix
      it, then run `condor_reconfig`.
per_hour: {alert: 1}
causes: [master_died, crash_loop]
stops_daemons: true
alert:
  name: HTCondorBadConfiguration
  severity: warning
  labels: [daemon, setting]
  description: The {{ daemon }} on {{ host }} cannot use its setting {{ setting }}.
  when: It fires at the first such line.
