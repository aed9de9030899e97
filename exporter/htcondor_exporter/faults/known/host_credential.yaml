summary: A daemon cannot load its own key or certificate.
title: The {{ daemon }} cannot load its own key or certificate
meaning: A daemon failed to read its host key, its certificate, its trusted CAs or its token signing key.
impact: Peers cannot authenticate with SSL or SciTokens, or with the tokens that this key signed.
advice: >-
  Check that the files that AUTH_SSL_SERVER_KEYFILE, AUTH_SSL_SERVER_CERTFILE and SEC_PASSWORD_DIRECTORY name
  exist and can be read by the daemon, and that key and certificate match. Then run `condor_reconfig`.
diagnosis:
  - grep -hE 'SSL Auth|signing key' "$(condor_config_val LOG)"/*Log* | tail
messages:
  - log: any
    pattern: '(?P<detail>SSL Auth: Error loading (?:private key|certificate|CA file).*)'
    sample: 'SSL Auth: Error loading private key from file'
  - log: any
    pattern: 'SSL Auth: Error (?:initializing server security|creating SSL) context'
    sample: 'SSL Auth: Error initializing server security context'
    repeats: true
  - log: any
    pattern: '(?P<detail>Not trying SSL auth because server \w+ \((?P<about>[^)\n]*+)\) is not readable by HTCondor: Permission denied)'
    sample: 'Not trying SSL auth because server key (/etc/condor/hostkey.pem) is not readable by HTCondor: Permission denied.'
  - log: any
    pattern: '(?:WARNING: |)(?P<detail>Failed to (?:read|create \w+) token signing key.*)'
    sample: 'Failed to read token signing key POOL: Permission denied'
  - log: daemons
    pattern: 'ERROR: read_secure_file\((?P<about>[^)\n]{1,500}+)\): (?P<detail>file must .*)'
    sample: 'ERROR: read_secure_file(/etc/condor/passwords.d/POOL): file must not be readable by others'
    variant: exposed
variants:
  exposed:
    title: The {{ daemon }} refuses a key or token file for its owner or mode
    advice: Give the file to the owner that the message names, or else to root, and make its mode 600.
noun: file
stops_daemons: true
