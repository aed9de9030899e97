summary: The host's clock jumped.
title: The {{ daemon }} saw the clock jump
meaning: A daemon saw the clock move far in one step.
impact: Leases and security sessions may end early, and run times in the logs are off.
advice: Check the host's time service. A virtual machine that was paused does the same.
messages:
  - log: master
    pattern: The system clock(?:ed)? (?P<detail>jumped -?\d+ seconds)
    sample: The system clock jumped 7200 seconds unexpectedly. Restarting all daemons
severity: info
