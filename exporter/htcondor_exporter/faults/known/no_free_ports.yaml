summary: A daemon finds no free port.
title: The {{ daemon }} found no free port
meaning: Binding or connecting a socket failed, because every port that the daemon may use is taken.
impact: Its connections fail, whoever the peer is. The peers are not at fault.
advice: >-
  `ss -s` counts the sockets in use. Widen net.ipv4.ip_local_port_range, or the range from LOWPORT to HIGHPORT if
  that is set. If the daemon was starting, another program holds its port, and `ss -ltnp` names it.
diagnosis:
  - ss -s
  - sysctl net.ipv4.ip_local_port_range
messages:
  - log: any
    pattern: 'Sock::bind failed: (?P<detail>errno = (?:98|48)\b.*|WSAError = 100(?:48|55))'
    sample: 'Sock::bind failed: errno = 98 Address already in use'
  - log: any
    pattern: 'Sock::bindWithin - (?P<detail>failed to bind any port within .*)'
    sample: 'Sock::bindWithin - failed to bind any port within (9600 ~ 9700)'
  - log: any
    pattern: 'attempt to connect to [^<\n]{0,300}+<[\d.]{7,15}:[^>\n]{1,500}+> failed: (?P<detail>Cannot assign requested address)'
    sample: 'attempt to connect to <192.0.2.2:9618> failed: Cannot assign requested address (connect errno = 99).'
per_hour: {warning: 5}
stops_daemons: true
