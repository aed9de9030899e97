summary: A daemon waits for its request for a token to be approved.
title: The {{ daemon }} waits for its token request to be approved
meaning: The collector did not let the daemon in, so the daemon asked it for a token.
impact: The host is not in the pool until someone approves the request.
advice: >-
  On the central manager, `condor_token_request_list` shows the request. Approve it only if the host belongs to the
  pool. The command for that is `condor_token_request_approve -reqid {{ about }}`.
messages:
  - log: daemons
    pattern: 'Token requested not yet approved; please ask collector .{1,600}? admin to approve request ID (?P<about>\d{1,18}+)'
    sample: 'Token requested not yet approved; please ask collector cm1.example.org admin to approve request ID 1234567.'
noun: request
per_hour: {info: 5, warning: 30}
causes: [authentication, permission_denied]
