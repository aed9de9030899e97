summary: A daemon cannot reach its collector.
title: The {{ daemon }} cannot reach its collector
meaning: Updates or queries to the collector keep failing.
impact: 'If it lasts 15 minutes, the host drops out of the pool: it runs, but gets no new matches.'
advice: >-
  Check that the collector runs, and the name, the port and the firewall on the way to it. `condor_ping -type
  collector -verbose ADVERTISE_STARTD` tries the same connection.
diagnosis:
  - condor_ping -type collector -verbose ADVERTISE_STARTD
  - condor_status -collector
messages:
  - log: daemons
    pattern: 'ERROR: SECMAN:\d+:TCP (?:auth )?connection to (?P<peer>collector .{1,600}?) failed'
    sample: 'ERROR: SECMAN:2003:TCP connection to collector cm1.example.org:9618 failed.'
  - log: daemons
    pattern: Failed to (?:start non-blocking|send non-blocking|send) update to (?P<peer>.*)
    sample: Failed to start non-blocking update to <192.0.2.1:9618>.
    repeats: true
  - log: daemons
    pattern: (?P<detail>Can't resolve) collector (?P<peer>[^;\n]*+); skipping
    sample: Can't resolve collector cm1.example.org; skipping update
  - log: daemons
    pattern: Skipping update to collector (?P<peer>.{1,600}?) which has (?P<detail>timed out)
    sample: Skipping update to collector cm1.example.org which has timed out in the past
  - log: daemons
    pattern: Failing attempt to update or invalidate collector ad because of [^(\n]*+\((?P<detail>probably an unresolved hostname); daemon name is '(?P<peer>[^'\n]*+)'
    sample: Failing attempt to update or invalidate collector ad because of missing daemon address (probably an unresolved hostname; daemon name is 'cm1.example.org').
  - log: daemons
    pattern: 'Couldn''t fetch ads: |Error sending update to collector|Warning: Collector information was not found'
    sample: 'Couldn''t fetch ads: communication error'
    repeats: true
noun: collector
peer: collector
usual_at_stops: true
usual_at_restarts: true
per_hour: {warning: 1}
seconds: 600
quiet: 660
causes: [master_died, master_silent, daemon_frozen, crash_loop, daemon_down, crash, authentication,
  permission_denied, peer_timeout, no_free_ports, out_of_resources]
alert:
  name: HTCondorCollectorUnreachable
  severity: warning
  description: >-
    {{ host }} has not reached its collector for {{ duration }}.
  about: The collector is {{ about }}.
  step: Try the same connection there with `condor_ping -type collector -verbose ADVERTISE_STARTD`.
  when: >-
    It fires after {{ duration }}, which a planned restart of the central manager does not take, or after 2 minutes
    if the host has not reached the collector since it started.
