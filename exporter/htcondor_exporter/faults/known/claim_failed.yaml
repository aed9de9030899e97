summary: Nodes are matched and never run the job.
area: jobs
meaning: >-
  The schedd's requests to claim a node are refused or cannot be sent, at least three times for each that leads to a
  run. The node's own StartLog has the reason for a refusal.
impact: Each match is wasted, and the job waits for the next.
advice: Read the node's StartLog at the time of a refusal, or the error in SchedLog.
diagnosis:
  - grep -hE 'NOT accepted|send REQUEST_CLAIM' "$(condor_config_val SCHEDD_LOG)" | tail
variants:
  refused:
    title: the claims were refused
    advice: >-
      The node's StartLog says why. Often START is true in the ad that the negotiator saw, and false or undefined on
      the node itself. `condor_config_val -startd -name {{ execute_host }} START` shows it.
  start:
    title: its START expression refused the claims
    advice: >-
      START is true in the ad that the negotiator saw, and not on the node itself. Look in it for an attribute that
      only the advertised ad has, or that changes quickly: `condor_config_val -verbose START`.
  requirements:
    title: the jobs' requirements were false at the claim
    advice: >-
      The node's ad in the collector differs from the node itself. Look for an attribute that changes quickly, or
      for updates that do not reach the collector.
  dynamic_slot:
    title: a dynamic slot could not be made for the claims
    advice: >-
      Check the partitionable slot's SLOT_TYPE and MODIFY_REQUEST_EXPR settings against what the jobs request. If
      they are sound, report the error to HTCondor.
  authentication:
    title: authentication failed when the schedd claimed it
    advice: >-
      Compare SEC_DAEMON_AUTHENTICATION_METHODS on the node with SEC_CLIENT_AUTHENTICATION_METHODS on the access
      point. With SEC_ENABLE_MATCH_PASSWORD_AUTHENTICATION true on both, a claim needs no other credential.
  denied:
    title: the schedd was denied permission to claim
    advice: Add the schedd's identity, which the node's StartLog gives, to ALLOW_DAEMON on the node.
  unreachable:
    title: the schedd could not connect to claim it
    advice: >-
      If the node is gone, its ad was left behind in the collector, and expires within 15 minutes. Otherwise check
      the firewall, and CCB, between the access point and {{ execute_host }}.
  broken_off:
    title: the claims were broken off
    advice: The node's StartLog says why it hung up. Look there for PERMISSION DENIED, or for a restart.
per_hour: {warning: 5, alert: 10}
share: 0.05
causes: [master_died, daemon_frozen, out_of_resources]
alert:
  name: HTCondorClaimsFailing
  severity: warning
  labels: [daemon]
  description: >-
    The {{ daemon }} on {{ host }} saw {{ count }} claims fail within an hour, on nodes that ran next to no job.
  when: It fires at {{ threshold }} in an hour, if they are all on one node or are {{ share }} of all runs.
  about: The node is {{ about }}.
