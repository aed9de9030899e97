summary: The negotiator's record of usage is damaged.
title: The negotiator met a corrupt record in its accounting log
meaning: >-
  The negotiator met a corrupt record in Accountantnew.log, as it can after a crash in the middle of a write.
impact: The last changes to users' usage are lost. No job is.
advice: Nothing is needed if the negotiator has started.
messages:
  - log: negotiator
    pattern: 'WARNING: Encountered corrupt log record'
    sample: 'WARNING: Encountered corrupt log record 151 (byte offset 7968)'
severity: info
causes: [crash, crash_loop, disk_full]
stops_daemons: true
