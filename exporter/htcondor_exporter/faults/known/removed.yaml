summary: Running jobs were removed.
area: jobs
meaning: Someone ran condor_rm on jobs that were running.
impact: Their run time is lost.
advice: Nothing is broken.
severity: info
