summary: A job transform of the schedd fails.
title: The schedd could not apply a job transform
meaning: A JOB_TRANSFORM_ rule gave an error for a job that was being submitted.
impact: The submission is refused.
advice: >-
  `condor_config_val -dump JOB_TRANSFORM_` prints the rules. Fix the one that is named, then run
  `condor_reconfig`.
messages:
  - log: schedd
    pattern: 'job_transforms: ERROR applying transform (?P<about>[^ \n]{1,100}+) \(err=-3,rval=-?\d+,msg=(?P<detail>.*)\)'
    sample: 'job_transforms: ERROR applying transform Defaults (err=-3,rval=-1,msg=COPY needs 2 arguments)'
  - log: schedd
    pattern: 'job_transforms: (?P<detail>ERROR applying transforms|Failed to set [^ \n]{1,100}+)'
    sample: 'job_transforms: Failed to set Owner = "bob"'
    repeats: true
noun: transform
per_hour: {warning: 3}
