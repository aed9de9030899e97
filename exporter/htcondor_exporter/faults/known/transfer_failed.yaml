summary: File transfers failed.
area: jobs
meaning: A transfer failed, and no hold in these logs goes with it.
impact: The job was held or went back to the queue.
advice: Fix what the error names.
causes: [transfer_plugin, disk_full, scratch_dir]
