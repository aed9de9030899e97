summary: The startd cannot start starters.
title: The startd could not start a starter
meaning: >-
  The startd could not run condor_starter: the program is missing or broken, or no process can be made.
impact: The node runs no jobs.
advice: Run `"$(condor_config_val STARTER)" -classad` to see the error, as after an upgrade that broke off.
messages:
  - log: startd
    pattern: 'ERROR: exec_starter failed'
    sample: 'ERROR: exec_starter failed!'
  - log: startd
    pattern: 'ERROR: exec_starter returned'
    sample: 'ERROR: exec_starter returned 0'
    repeats: true
  - log: startd
    pattern: '(?:Failed to execute |")(?P<about>[^ \n]{0,300}?condor_starter)(?:!|, ignoring| -classad" did not produce any output)'
    sample: '"/usr/sbin/condor_starter -classad" did not produce any output, ignoring'
noun: program
causes: [out_of_resources]
