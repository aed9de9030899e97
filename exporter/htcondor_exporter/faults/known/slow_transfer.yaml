summary: Jobs hold slots while their input or output moves slowly.
area: jobs
meaning: >-
  Transfers that did not fail took 30 seconds or more, at less than 200 kB a second, or inputs have not ended. The
  epoch history names the server. Without it the schedd's history does, once a job has completed.
impact: The slots do no work meanwhile.
advice: >-
  Ask whoever runs {{ endpoint }} why it is slow, or try one of the URLs with `curl` from an execute node. `condor_q
  -run -af:j TransferringInput TransferInput` shows the jobs that wait now, and what for.
diagnosis:
  - condor_q -all -constraint TransferringInput -af:j RemoteHost TransferInput
variants:
  output:
    title: Output transfers are slow
    advice: >-
      Ask whoever runs {{ endpoint }} why it takes files slowly. `condor_q -all -constraint TransferringOutput -af:j
      RemoteHost OutputDestination TransferOutputRemaps` shows the jobs that send now, and where to.
per_hour: {info: 300, warning: 1800, alert: 14400}
share: 0.05
alert:
  name: HTCondorTransfersSlow
  severity: warning
  labels: [endpoint]
  description: Jobs of {{ host }} spent {{ duration }} of slot time within an hour waiting for slow file transfers.
  about: The server is {{ about }}.
  step: See there which jobs wait, and for what, with `condor_q -all -run -af:j TransferringInput TransferringOutput TransferInput`.
  when: It fires at {{ duration }} of slot time in an hour, if that is also {{ share }} of all run time.
