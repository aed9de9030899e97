summary: A daemon could not rotate its log.
title: The {{ daemon }} could not rotate its log
meaning: Renaming the log failed.
impact: Lines may be lost.
advice: Find the program that holds the log open.
messages:
  - log: any
    pattern: 'WARNING: Failed to rotate old log'
    sample: 'WARNING: Failed to rotate old log into file C:\condor\log\ShadowLog.old!'
severity: info
