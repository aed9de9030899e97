summary: The exporter's saved state was corrupt.
area: exporter
meaning: >-
  The state could not be read at start-up, within the last hour, and was set aside in the state folder.
impact: Counters and incidents go back only as far as the logs on disk do.
advice: Check the state folder's disk, then delete the file that was set aside.
diagnosis:
  - journalctl -u htcondor-exporter | grep corrupt
alert:
  name: HTCondorExporterStateRebuilt
  severity: info
  description: >-
    The exporter on {{ host }} set its state aside, since that was corrupt, and read the logs on disk again.
