summary: A daemon refused a peer permission.
title: The {{ daemon }} refused a peer permission
meaning: >-
  The peer is not allowed at the level that its command needs, or its token is limited to other levels.
impact: The peer's submission, update or command is dropped.
advice: >-
  If the peer belongs to the pool, give its token that scope, or add it to the ALLOW_ setting of that level
  (untested) and run `condor_reconfig`. A host name there only matches if the peer's address resolves to it, and back.
  Never allow a name such as unauthenticated, anonymous or @unmapped, which any stranger gets: that peer needs a
  credential, or a line in the map file.
messages:
  - log: any
    pattern: 'DC_AUTHENTICATE: authentication of (?P<peer>[^ \n]{1,500}+) was successful but resulted in (?P<detail>a limited authorization which did not include this command \([^)\n]*+\))'
    sample: 'DC_AUTHENTICATE: authentication of <192.0.2.9:4000> was successful but resulted in a limited authorization which did not include this command (1112 QMGMT_WRITE_CMD), so aborting.'
    variant: scope
  - log: any
    pattern: '(?:DaemonCore: |)PERMISSION DENIED (?P<detail>(?:to|for) .{1,300}? from host (?P<peer>[^ \n]{1,500}+)(?: [^:\n]{0,200}+|))'
    sample: 'PERMISSION DENIED to unauthenticated@unmapped from host 192.0.2.9 for command 1112 (QMGMT_WRITE_CMD), access level WRITE: reason: no match'
  - log: any
    pattern: 'PERMISSION DENIED |DaemonCore: PERMISSION DENIED '
    sample: PERMISSION DENIED for 421
  - log: any
    pattern: 'SECMAN: FAILED: (?P<detail>Received "DENIED" from server.*)'
    sample: 'SECMAN: FAILED: Received "DENIED" from server for user condor@ep1 using method IDTOKENS.'
    variant: refused
  - log: any
    pattern: 'ERROR: SECMAN:2010:(?P<detail>Received "DENIED" from server.*)'
    sample: 'ERROR: SECMAN:2010:Received "DENIED" from server for user condor@ep1 using method IDTOKENS.'
    variant: refused
    repeats: true
  - log: schedd
    pattern: 'QMGT command failed: (?P<detail>anonymous user not permitted)'
    sample: 'QMGT command failed: anonymous user not permitted'
variants:
  refused:
    title: The {{ daemon }} was denied permission by a peer
    advice: >-
      The peer's log has a PERMISSION DENIED line that names the level. Give this host's token that scope,
      or add its identity to the peer's ALLOW_ setting (untested). If the identity is unauthenticated or @unmapped,
      give this host a credential that the peer can map instead.
  scope:
    title: The {{ daemon }} refused a token whose scope is too narrow
    advice: >-
      The peer authenticated, but its token does not cover the command. Issue it one with the scope that it
      needs.
causes: [authentication]
