summary: The credential monitor does not deliver credentials.
title: The {{ daemon }} did not get a credential from the credential monitor
meaning: A daemon waited in vain for the credmon, or could not get a user's stored credential.
impact: Jobs that need a token or a Kerberos ticket are not submitted, or are held.
advice: >-
  Check that the credmon runs (`condor_who -daemons`), then read its log and CredLog. The user may have to
  store the credential again.
diagnosis:
  - grep -hE 'CREDMON|credmon' "$(condor_config_val LOG)"/*Log* | tail
  - condor_who -daemons
messages:
  - log: [schedd, shadow, starter, credd, master]
    pattern: '(?P<detail>CREDMON: credmon failed .*|failed to signal \w+ credmon|could not find local CredD)'
    sample: 'CREDMON: credmon failed to produce file : /var/lib/condor/oauth_credentials/alice/scitokens.use'
  - log: [schedd, shadow, starter, credd, master]
    pattern: (?:OAuth|Kerberos|Password) (?P<detail>User credentials not up-to-date)\.  Will wait up to (?:10|0) more
    sample: OAuth User credentials not up-to-date.  Will wait up to 10 more seconds.
  - log: [schedd, shadow, starter, credd, master]
    pattern: '(?P<detail>CONDOR_getcreds: ERROR .*|getUser\w+ failed to get KRB cred.*|check_creds: ERROR: .*|Failed to query OAuth from the CredD|ERROR: Bad or missing credential .*)'
    sample: 'CONDOR_getcreds: ERROR reading contents of /var/lib/condor/oauth_credentials/alice/scitokens.use'
  - log: credmon
    pattern: (?:[^ \n]*+ |)(?P<detail>(?:Could not|Failed to|Fatal error|Read of access token from|HTTP status failure|\w++ missing (?:from|in)|No \w++ refresh token|Token issuer [^ ]++ failed) .*)
    sample: Failed to refresh scitokens tokens for user alice
    variant: own
    repeats: true
  - log: shadow
    pattern: 'ERROR: (?P<detail>CONDOR_getcreds doesn''t have \w+ defined)'
    sample: 'ERROR: CONDOR_getcreds doesn''t have SEC_CREDENTIAL_DIRECTORY_OAUTH defined.'
variants:
  own:
    title: The credential monitor could not renew a credential
    advice: >-
      Its log names the user and the token issuer. Check that the issuer answers; otherwise the user has to
      store the credential again.
per_hour: {warning: 1, alert: 10}
alert:
  name: HTCondorCredentialMonitorFailing
  severity: warning
  labels: [daemon, kind]
