summary: Docker fails on an execute node.
title: Docker failed for the {{ daemon }}
meaning: The Docker service hung, or could not create or start a job's container.
impact: Docker jobs fail here, and the startd may take Docker universe offline.
advice: Check the Docker service and the space for its images, and that the condor user may use its socket.
diagnosis:
  - grep -hE '[Dd]ocker' "$(condor_config_val LOG)"/Start*Log* | tail
messages:
  - log: [startd, starter]
    pattern: '(?P<detail>DockerAPI::(?:rm returned docker_hung|createContainer\(.* failed).*|Declaring a hung docker|Docker (?:is not responding|test container ran incorrectly)|Failed to launch Docker universe job.*|Error running docker job: (?!.*exec: ["'']).*|Aborting DockerProc::StartJob: .*)'
    sample: DockerAPI::rm returned docker_hung. Taking Docker universe offline
    repeats: true
per_hour: {warning: 1, alert: 5}
alert:
  name: HTCondorDockerFailing
  severity: warning
  labels: [daemon, kind]
  on_node: true
