summary: A job's container image cannot be used.
title: The {{ daemon }} could not get a job's container image
meaning: The image could not be found or pulled, or is for another architecture.
impact: The job is held.
advice: Check the image's name and tag in the submit file, and that this node can reach its registry.
messages:
  - log: starter
    pattern: (?P<detail>Cannot pull image .*|Singularity support was requested but unable to determine the image)
    sample: Cannot pull image example/app:7
    repeats: true
per_hour: {warning: 5}
