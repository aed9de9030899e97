summary: A file transfer plugin failed.
title: A file transfer plugin failed
meaning: >-
  A plugin that fetches or sends a URL exited with an error, was killed for taking too long, or is missing.
impact: The job is held, or tried again elsewhere.
advice: >-
  Try the URL from this node. A status of 404 or 403 is the job's URL or token; 5xx, or no answer, is the server
  or the network.
messages:
  - log: [starter, shadow]
    pattern: 'FILETRANSFER: plugin (?:[^ \n]{1,500}+ |)(?P<detail>(?:returned|exit_code) (?:-?[1-9]\d*+|0 exit_by_signal: 1)|was killed after running for \d+ seconds)'
    sample: 'FILETRANSFER: plugin /usr/libexec/condor/curl_plugin: exit_code 1 exit_by_signal: 0 exit_signal: 0'
  - log: [starter, shadow]
    pattern: 'FILETRANSFER: (?P<detail>plugin for type [^ \n]{1,500}+ not found)'
    sample: 'FILETRANSFER: plugin for type osdf not found! (l=7000)'
    repeats: true
  - log: [starter, shadow]
    pattern: 'FILETRANSFER: Test URL (?P<about>[^ \n]{1,500}+) download failed by plugin (?P<detail>.*)'
    sample: 'FILETRANSFER: Test URL https://cache.example.org/t download failed by plugin /usr/libexec/p: timed out'
noun: URL
variants:
  http_4xx:
    title: A server refused a file transfer plugin's request
    advice: The job's owner should check the URL and the job's token. The node is not at fault.
    severity: info
  http_5xx:
    title: A file transfer plugin got a server error
    advice: Check the server in the URL, or tell whoever runs it. The node is not at fault.
per_hour: {warning: 3}
causes: [hold]
