summary: Evicted jobs send no output back.
area: jobs
meaning: Jobs that had run on transferred files were evicted, and nothing was transferred back.
impact: The jobs start over. A job that is longer than the time between evictions never finishes.
advice: >-
  Give jobs time to finish with MAXJOBRETIREMENTTIME on the nodes (untested), or have them keep checkpoints with
  checkpoint_exit_code. A job that can resume may instead set when_to_transfer_output = ON_EXIT_OR_EVICT, but it
  is then held if a file in transfer_output_files does not exist yet when it is evicted. Files sent back on
  eviction go to the job's spool folder for its next run, not to the submit folder.
diagnosis:
  - grep -h 'is being evicted' "$(condor_config_val SHADOW_LOG)" | tail
  - condor_config_val -name {{ execute_host }} -startd -verbose PREEMPT
per_hour: {warning: 1, alert: 3}
share: 0.1
alert:
  name: HTCondorEvictionsLosingOutput
  severity: warning
  description: >-
    {{ count }} jobs on {{ host }} were evicted within an hour, and no output came back.
  step: >-
    See there which nodes evict them with `htcondor-exporter runs "$(condor_config_val LOG)" --outcome eviction
    --by execute_host`.
  when: It fires at {{ threshold }} in an hour, if that is {{ share }} or more of all runs. Planned work is left out.
  daemons: [schedd, shadow]
