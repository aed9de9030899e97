summary: Transferred files are being thrown away.
area: jobs
meaning: Files were received and discarded because they could not be written.
impact: On an access point this is the output of finished jobs, which must run again.
advice: >-
  Make the folder in the message exist and be writable. If it is the spool, it is yours to fix; if it comes
  from transfer_output_remaps, the user's.
diagnosis:
  - 'grep -h ''get_file(): Failed to open'' "$(condor_config_val LOG)"/{Shadow,Starter,Sched}Log* | tail'
per_hour: {alert: 50000000}
share: 0.05
causes: [site_holds, shadow_death]
alert:
  name: HTCondorTransferBytesDiscarded
  severity: warning
  labels: [daemon, fault]
  description: The {{ daemon }} on {{ host }} received {{ bytes }} within an hour that it could not write.
  words_for: run
  words_only: disk_full|read_only|io_error|stale_mount|too_many_files|out_of_memory|quota|spool_write|output_path|scratch_write
  when: It fires at {{ bytes }} in an hour, if that is {{ share }} or more of all that was transferred.
  step: >-
    Find the folder there with `grep -h 'get_file(): Failed to open' "$(condor_config_val LOG)"/S*Log* | tail`,
    and make it writable.
