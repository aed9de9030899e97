summary: A connection through the CCB server failed.
title: The {{ daemon }} cannot connect through CCB
meaning: >-
  A daemon lost its registration with its connection broker, or a reversed connection through it failed.
impact: A host behind a firewall or NAT cannot be contacted, so its matches come to nothing.
advice: >-
  Check the CCB server that CCB_ADDRESS names, usually the collector, and that no firewall drops idle connections
  to it.
messages:
  - log: any
    pattern: 'CCBListener: (?:connection to CCB server (?P<peer>[^ \n]{1,500}+) failed|failed to receive message from CCB server (?P<peer2>.*))'
    sample: 'CCBListener: connection to CCB server cm1.example.org:9618 failed; will try to reconnect in 60 seconds.'
    repeats: true
  - log: any
    pattern: 'CCBListener: (?P<detail>failed to create reversed connection|no activity from CCB server)'
    sample: 'CCBListener: failed to create reversed connection for request id 7 to <192.0.2.1:9618>: failed to connect'
  - log: any
    pattern: 'CCBClient: received failure message from CCB server (?:.{1,600}? reversed connection to (?P<peer>.{1,2000}): |)'
    sample: 'CCBClient: received failure message from CCB server collector cm1:9618 in response to request for reversed connection to startd slot1@ep1: failed to connect'
    variant: reversed
    fallback: true
  - log: any
    pattern: 'Failed to send CCB_REQUEST to (?P<peer>(?:collector |)[^ \n]{1,500}+)'
    sample: 'Failed to send CCB_REQUEST to collector cm1:9618: CEDAR:6001:Failed to connect to <192.0.2.1:9618>'
    variant: unreached
noun: host
variants:
  reversed:
    title: Hosts behind a firewall could not call the {{ daemon }} back
    advice: The broker passed the request on, so it works. Check that those hosts can connect to this one's port.
  unreached:
    title: The {{ daemon }} cannot reach the CCB server of a host that it calls
    advice: Check that the broker that is named runs, and that this host can connect to its port.
peer: collector
usual_at_stops: true
usual_at_restarts: true
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down, collector_unreachable, authentication,
  no_free_ports, out_of_resources]
