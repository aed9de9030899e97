summary: The exporter's checkpoint was corrupt.
area: exporter
meaning: >-
  The state could not be read at start-up, within the last hour, and was set aside in the state folder.
impact: Counters restarted from what the logs still hold.
advice: Check the state folder's disk, then delete the file that was set aside.
diagnosis:
  - journalctl -u htcondor-exporter | grep corrupt
alert:
  name: HTCondorExporterStateRebuilt
  severity: info
  description: >-
    {{ instance }} set its state aside and counted the logs on disk again.
