summary: A daemon keeps logging an error that the exporter does not know.
meaning: >-
  Lines that are worded as errors match no known message, and are new on this host or far above their usual rate.
  They are grouped by their shape, with numbers, paths and addresses masked.
impact: Not known.
advice: >-
  Read the lines before the first one in its log, and look up its words in HTCondor's manual or mailing list.
diagnosis:
  - htcondor-exporter explain "$(condor_config_val LOG)"
per_hour: {info: 3, warning: 10}
causes: [master_died, crash_loop, crash, fatal_error, dag_failed]
