summary: A grid resource cannot be reached.
meaning: The gridmanager has marked a CE, a batch system or a cloud service as down, and not yet as up again.
impact: Jobs for that resource wait, and the state of those already there is not known.
advice: >-
  Check the resource's service, the network to it and the job's credential. GridmanagerLog has the error of
  the last attempt. The jobs go on by themselves when it answers.
diagnosis:
  - condor_status -grid
seconds: 900
alert:
  name: HTCondorGridResourceDown
  severity: warning
  labels: [resource]
  description: >-
    {{ resource }} has been down for {{ duration }}, as seen from {{ host }}.
  daemons: [gridmanager]
