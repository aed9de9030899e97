summary: A SciToken maps to no user.
title: The {{ daemon }} found no user for a SciToken
meaning: >-
  The map file has no line for the issuer and subject of a valid token, so the next method of authentication was
  tried.
impact: It does no harm if another method works. If none does, a failed authentication is logged as well.
advice: >-
  If the token's holder should get in by it, add its issuer and subject to the map file, and run
  `condor_reconfig`.
messages:
  - log: any
    pattern: 'Failed to map SCITOKENS authenticated identity ''(?P<about>.*?)'', failing'
    sample: 'Failed to map SCITOKENS authenticated identity ''https://issuer.example.org,7'', failing authentication'
noun: token
severity: info
causes: [authentication]
