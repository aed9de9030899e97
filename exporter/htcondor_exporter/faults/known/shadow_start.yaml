summary: The schedd cannot start shadows.
title: The schedd could not start shadows
meaning: >-
  The schedd could not run condor_shadow: the program is missing or cannot be run, or no process can be made.
impact: No job of this access point starts, and the schedd tries again without a pause.
advice: >-
  Check that the file that `condor_config_val SHADOW` names exists and can be run, as after an upgrade that
  broke off. SchedLog has the system's error just before each failed start.
diagnosis:
  - grep -hE 'Create.Process' "$(condor_config_val LOG)"/SchedLog* | tail
  - condor_config_val SHADOW
messages:
  - log: schedd
    pattern: 'spawnJobHandlerRaw: CreateProcess\((?P<about>[^,\n]{1,500}+), condor_shadow '
    sample: 'spawnJobHandlerRaw: CreateProcess(/usr/sbin/condor_shadow, condor_shadow 2.0 <192.0.2.1:9618> -) failed'
noun: program
per_hour: {warning: 1, alert: 10}
causes: [out_of_resources]
alert:
  name: HTCondorShadowsCannotStart
  severity: warning
  labels: [daemon, kind]
