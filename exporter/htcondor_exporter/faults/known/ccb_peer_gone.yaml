summary: Hosts behind a firewall left before they could be contacted.
title: Hosts behind a firewall had left when the {{ daemon }} called them
meaning: >-
  The connection broker answered that the host is no longer registered, or the host never called back. Glideins
  leave like this all the time.
impact: A match is wasted, and its job is matched again.
advice: >-
  Nothing is needed while jobs start. If it is always the same hosts and they are up, look for a firewall that
  drops their idle connections to the broker.
messages:
  - log: any
    pattern: 'CCBClient: received failure message from CCB server .{1,600}? reversed connection to (?P<peer>.{1,2000}?): (?:CCB server rejecting request for ccbid|failed to forward request to target)'
    sample: 'CCBClient: received failure message from CCB server cm1:9618 in response to (non-blocking) request for reversed connection to startd slot1@ep1: CCB server rejecting request for ccbid 7 because no daemon is currently registered with that id (perhaps it recently disconnected).'
  - log: any
    pattern: 'CCBClient: deadline expired for reverse connection to (?P<peer>.*)'
    sample: 'CCBClient: deadline expired for reverse connection to startd slot1@ep1.'
  - log: any
    pattern: Failed to reverse connect to (?P<peer>.{1,2000}?) via CCB
    sample: Failed to reverse connect to startd slot1@ep1 via CCB.
    repeats: true
noun: host
peer: any
severity: info
per_hour: {info: 100}
causes: [ccb]
