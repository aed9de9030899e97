summary: An HTCondor daemon keeps refusing a peer.
title: The {{ daemon }} failed to authenticate with a peer
meaning: Authentications failed, or requests were denied.
impact: A user cannot submit, or a host is missing from the pool whose collector refuses it.
advice: >-
  Run `condor_ping -type collector -verbose ADVERTISE_STARTD` on a node, or `condor_ping -verbose WRITE` on
  an access point, to see which methods are tried. Renew the peer's token or certificate, and check the map
  file and both clocks. Block a stranger at the firewall.
diagnosis:
  - grep -hE 'authentication (of|with) |PERMISSION DENIED' "$(condor_config_val LOG)"/*Log* | tail
  - condor_ping -type collector -verbose ADVERTISE_STARTD
messages:
  - log: any
    pattern: 'DC_AUTHENTICATE: required authentication of (?P<peer>[^ \n]{1,500}+) failed:? ?(?P<detail>.*)'
    sample: 'DC_AUTHENTICATE: required authentication of 192.0.2.9 failed: AUTHENTICATE:1003:Failed'
  - log: any
    pattern: 'DC_AUTHENTICATE: authentication of (?P<peer>[^ \n]{1,500}+) (?P<detail>did not result in a valid mapped user name)'
    sample: 'DC_AUTHENTICATE: authentication of <192.0.2.20:40000> did not result in a valid mapped user name, which is required for this command (1112 QMGMT_WRITE_CMD), so aborting.'
  - log: any
    pattern: 'DC_AUTHENTICATE: authenticate failed'
    sample: 'DC_AUTHENTICATE: authenticate failed'
  - log: any
    pattern: 'DC_AUTHENTICATE: (?P<detail>Unable to reconcile)!'
    sample: 'DC_AUTHENTICATE: Unable to reconcile!'
  - log: any
    pattern: 'DC_AUTHENTICATE: reason for authentication failure: (?P<detail>.*)'
    sample: 'DC_AUTHENTICATE: reason for authentication failure: AUTHENTICATE:1003:Failed to authenticate with any method'
    repeats: true
  - log: any
    pattern: 'SECMAN: required authentication with (?P<peer>.{1,600}?) failed'
    sample: 'SECMAN: required authentication with collector cm.example.org failed, so aborting command UPDATE_STARTD_AD.'
    variant: refused
  - log: any
    pattern: 'ERROR: (?P<detail>AUTHENTICATE:\d+:.*|SECMAN:2005:Protocol Error: No auth methods)'
    sample: 'ERROR: AUTHENTICATE:1003:Failed to authenticate with any method'
    variant: refused
    repeats: true
  - log: any
    pattern: 'ERROR: SECMAN:\d+:Failed to create security session to (?P<peer>.{1,600}?) with TCP\.\|(?P<detail>AUTHENTICATE:\d+:.*)'
    sample: 'ERROR: SECMAN:2004:Failed to create security session to <192.0.2.1:9618> with TCP.|AUTHENTICATE:1003:Failed to authenticate with any method'
    variant: refused
    repeats: true
  - log: any
    pattern: 'SCITOKENS:\d+:Failed to (?:deserialize scitoken|verify token and generate ACLs): (?P<detail>.*)'
    sample: 'SCITOKENS:2:Failed to deserialize scitoken: token verification failed: token expired'
    variant: scitoken
  - log: any
    pattern: '(?:  |)err \d{1,3}:(?P<detail>(?:unable to (?:get|verify)|self.signed|certificate (?:has|is|rev)|CRL ).*)'
    sample: 'err 20:unable to get local issuer certificate'
    variant: untrusted
variants:
  refused:
    title: The {{ daemon }} could not authenticate to a peer
    advice: >-
      Run `condor_ping -type collector -verbose ADVERTISE_STARTD` here to see which methods are tried. Check
      this host's token or certificate, and both clocks. The peer's log says why it refused.
  scitoken:
    title: The {{ daemon }} refused a SciToken
    advice: >-
      The token's holder needs a new one. Check both clocks, and that its audience is one of those that
      `condor_config_val SCITOKENS_SERVER_AUDIENCE` prints.
  untrusted:
    title: The {{ daemon }} does not trust a peer's certificate
    advice: >-
      If the certificate has expired, its owner must renew it. Otherwise install its CA, and fresh revocation lists,
      where the AUTH_SSL_*_CADIR settings point.
per_hour: {warning: 1, alert: 20}
causes: [host_credential]
usual_at_stops: true
alert:
  name: HTCondorAuthenticationFailures
  severity: warning
  labels: [daemon]
  description: >-
    The {{ daemon }} on {{ host }} logged {{ count }} failed authentications or denied requests within an hour.
  about: The peer is {{ about }}.
