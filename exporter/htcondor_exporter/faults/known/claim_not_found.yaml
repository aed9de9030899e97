summary: The startd was asked about claims that it no longer has.
title: The startd was asked about claims that had ended
meaning: A schedd or a shadow used a claim that had already ended. Healthy pools log this now and then.
impact: A match is wasted.
advice: If it goes on, look for a schedd that is slow to use its matches.
messages:
  - log: startd
    pattern: 'Error: can''t find resource with (?:capability|ClaimId)'
    sample: 'Error: can''t find resource with ClaimId (<192.0.2.7:9618>#1700000000#1#...) for 443'
severity: info
per_hour: {info: 100, warning: 1}
