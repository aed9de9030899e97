# Holds and an eviction under each event log format in turn. Run with formats.config. About 1 minute.
for format in XML JSON 'ISO_DATE,UTC,SUB_SECOND'; do
  echo "EVENT_LOG_FORMAT_OPTIONS = $format" >/etc/condor/config.d/99-z-format.config
  condor_reconfig; sleep 2
  submit alice executable=s.sh transfer_input_files=missing.dat 'queue 1'
  submit bob executable=bad.sh 'queue 1'
  job=$(submit bob executable=s.sh arguments=6 'queue 1' | cut -d' ' -f1)
  await sh -c "condor_q $job -af JobStatus | grep -q 2"; sleep 2
  condor_vacate_job "$job"
  await sh -c '! condor_q -all -af JobStatus | grep -qv 5'
done
rm /etc/condor/config.d/99-z-format.config
condor_off -master -fast
await sh -c '! pgrep -x condor_master'
