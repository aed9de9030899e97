summary: Singularity or Apptainer fails on an execute node.
title: The {{ daemon }} could not start a Singularity or Apptainer container
meaning: The container runtime failed its test, or could not start a job's container.
impact: Container jobs that land here are held or put back in the queue.
advice: >-
  If one image fails everywhere, the image is at fault. If all fail here, check the runtime, user namespaces
  and the file system that holds the images.
diagnosis:
  - grep -hE '[Ss]ingularity' "$(condor_config_val LOG)"/StarterLog* | tail
messages:
  - log: starter
    pattern: '(?P<detail>Singularity enabled but setup failed|Singularity job has been requested but .*|SINGULARITY is undefined|Non zero return code \d+ from singularity test.*|Error running singularity test job: .*)'
    sample: Singularity enabled but setup failed; failing job.
    repeats: true
per_hour: {warning: 1, alert: 10}
alert:
  name: HTCondorSingularityFailing
  severity: warning
  labels: [daemon, kind]
  on_node: true
