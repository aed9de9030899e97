"""Every span of time, in seconds, that joining the logs depends on."""

# How long a run or a hold waits for a log that is on disk and has not told of it.
LATE = 900
# How long it waits for a ShadowLog or SchedLog that is not on disk, in case it is about to be.
ABSENT = 8
# One log's lines about one end, such as an exit and the hold after it, are at most this far apart.
AFTERMATH = 10
# Two logs' times for the same moment.
SAME_MOMENT = 2
# Two logs' times for the hold of an idle job, or for an end when neither has the run's start.
NEARBY = 120
# From the announcement of a hold until its job has stopped.
VACATING = 3600
# A shadow that announces a hold again within this time, in a run whose start is unknown, repeats itself.
REPEATED = 60
# A run that began this long ago, and whose end no log has shown, is taken to be gone.
FORGOTTEN = 60 * 86400
LEASE = 2400  # A job's by default. Only then does an access point give a lost node up.
