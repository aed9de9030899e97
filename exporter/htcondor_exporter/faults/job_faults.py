"""The faults of jobs.

Findings have the kinds that say what happened, such as `hold`. The kinds that only measure how much of it there is,
such as `hold_storm`, are alerts, and a finding lists those in `covers`. Only they have other job faults as `causes`:
one user's holds are no consequence of a server that fails at the same time.
"""

from htcondor_exporter.faults.causes import NODE_LOST
from htcondor_exporter.faults.error_faults import EXPLAIN
from htcondor_exporter.faults.fault import CRITICAL, INFO, WARNING, Fault

_HELD = "condor_q -all -hold"
_HELD_BY_CAUSE = f"{_HELD} -af Owner HoldReasonCode HoldReasonSubCode | sort | uniq -c | sort -rn | head"
_SPACE = 'df -h "$(condor_config_val SPOOL)" "$(condor_config_val LOG)"'
TAKE_OUT = (
    "Take the node out with `condor_off -peaceful -startd -name HOST`, which lets its running jobs finish, and bring "
    "it back with `condor_on -startd -name HOST`."
)
_STOP_STARTS = (
    "To stop new starts meanwhile, run `condor_hold -constraint 'JobStatus == 1' -reason 'spool repair'`, and later "
    "`condor_release -constraint 'regexp(\"^spool repair\", HoldReason)'`. Do not lower MAX_JOBS_RUNNING, which evicts "
    "running jobs."
)
_NAMED = ("bad_node", "bad_endpoint", "bad_access_point", "shared_failure")


def _in_shadow_log(text: str) -> str:
    return f"grep -h '{text}' \"$(condor_config_val SHADOW_LOG)\" | tail"


def _runs_by(key: str) -> str:
    return f'htcondor-exporter runs "$(condor_config_val LOG)" --by {key}'


BAD_NODE = Fault(
    "bad_node",
    WARNING,
    "Jobs fail on one execute node that do well on others.",
    "Either the reason names the node's side, such as its scratch disk, or the same clusters ran well on other nodes "
    "at the same time, by a margin that chance does not explain. The cause label is how the runs ended.",
    "A node that fails fast is always free, so it takes more jobs than any other. Jobs that exit with an error leave "
    "the queue, and their owners have to submit them again.",
    f"{TAKE_OUT} The failed jobs' error files and the node's StarterLogs say what it lacks.",
    (EXPLAIN, _runs_by("execute_host")),
    alert="HTCondorExecuteHostEatsJobs",
    # A node that loses power loses all its jobs once, and takes no more.
    signal=f'htcondor_execute_host_recent_blamed_runs{{cause!~"{"|".join(NODE_LOST)}"}}',
    threshold=5,
    notable=3,
)
BAD_ENDPOINT = Fault(
    "bad_endpoint",
    WARNING,
    "Transfers to or from one server fail.",
    "The server gave a 5xx status, refused the connection, timed out or broke off, and not for one node alone. "
    "A 404 or a 403 counts only if several users get it at once.",
    "Every job that needs the server is held or sent back to the queue. If it receives output, their work is lost.",
    "Check the server that the endpoint label names, or tell whoever runs it. When it works again, release the jobs "
    "with `condor_release CLUSTER`.",
    (EXPLAIN, _HELD),
    alert="HTCondorEndpointFailing",
    signal="htcondor_endpoint_recent_blamed_runs",
    threshold=10,
    notable=3,
)
BAD_ACCESS_POINT = Fault(
    "bad_access_point",
    WARNING,
    "Jobs fail because of the access point itself.",
    "The reason names the access point's side: a disk there is full, read-only or unreachable, the spool cannot be "
    "written, or an account is missing. The execute nodes are not at fault.",
    "Jobs lose their work as they finish, whoever owns them and wherever they ran.",
    f"Mend the file system or folder that the hold reason names, then release the jobs. {_STOP_STARTS}",
    (EXPLAIN, _HELD, _SPACE),
    alert="HTCondorAccessPointFailingJobs",
    signal='htcondor_access_point_recent_blamed_runs{cause!~"shadow_.*"}',
    threshold=3,
    notable=1,
)
SHARED_FAILURE = Fault(
    "shared_failure",
    WARNING,
    "Jobs of most users fail on most nodes at once.",
    "In the same minutes, most users' runs ended in the same way on most of the nodes, so no one node or user explains "
    "it.",
    "The pool does little useful work while it lasts.",
    "Look for what all the jobs share: a file server, a software mount, a licence server, the access point's network, "
    "or a change of configuration. A failed job's error file usually names it.",
    (EXPLAIN, _runs_by("reason")),
    alert="HTCondorJobsFailingEverywhere",
    signal="htcondor_shared_recent_blamed_runs",
    threshold=20,
    notable=5,
)
USER_FAILURES = Fault(
    "user_failures",
    WARNING,
    "Many of one user's jobs fail through a mistake of their own.",
    "The user's jobs fail wherever they run, or the reason names their mistake, such as a missing input file or too "
    "small a request_memory.",
    "Slots and transfers are spent on jobs that do not finish. Nothing in the pool is broken.",
    "Tell the user, with the cause. `condor_hold CLUSTER` stops a cluster meanwhile, and evicts those of its jobs that "
    "run.",
    (EXPLAIN, "condor_history USER -limit 5 -af:j ExitCode LastRemoteHost", "condor_q -hold USER"),
    alert="HTCondorUserJobsFailing",
    signal="htcondor_user_recent_blamed_runs",
    threshold=50,
    share=0.2,
)
HOLD = Fault(
    "hold",
    WARNING,
    "Jobs were put on hold.",
    "A job was stopped and stays in the queue until it is released or removed.",
    "Its run, if it had one, is lost.",
    "Read the reason with `condor_q -hold JOB`, fix what it names, then `condor_release CLUSTER`.",
    (_HELD,),
)
SITE_HOLDS = Fault(
    "site_holds",
    WARNING,
    "Jobs are held for a fault of the site.",
    "A job was held for something that its owner cannot fix: a full or read-only disk, an I/O error, a spool folder "
    "that cannot be written, a server that is down, a missing account.",
    "The run's work is lost, often at its very end, and the next job meets the same fault.",
    "Read the reasons with `condor_q -all -hold`: they name the host and the file. Fix that, then release the jobs by "
    "their code, as in `condor_release -constraint 'HoldReasonCode == 12'`.",
    (_HELD, EXPLAIN),
    alert="HTCondorSiteFaultHolds",
    causes=("site_hold_surge", *_NAMED),
)
SITE_HOLD_SURGE = Fault(
    "site_hold_surge",
    CRITICAL,
    "A fault of the site is holding a large share of jobs.",
    "Holds that their owners cannot fix are a large share of all runs that ended.",
    "Running jobs will lose their work as they finish, until this is fixed.",
    f"Read the reasons with `condor_q -all -hold`, and mend the disk or server that they name. {_STOP_STARTS}",
    (EXPLAIN, _SPACE),
    alert="HTCondorSiteFaultHoldSurge",
    threshold=5,
    share=0.25,
)
HOLD_STORM = Fault(
    "hold_storm",
    WARNING,
    "Many jobs are being held.",
    "Holds are a large share of all runs. condor_hold is left out.",
    "Slots and transfers are spent on jobs that do not finish.",
    "If it is one user, tell them, and stop a release loop with `condor_hold CLUSTER`. If it is many, look for what "
    "they share: a file server, an image, a new policy.",
    (_HELD_BY_CAUSE, EXPLAIN),
    alert="HTCondorHoldStorm",
    threshold=20,
    share=0.25,
    causes=("site_hold_surge", "user_failures", *_NAMED),
)
BYTES_DISCARDED = Fault(
    "bytes_discarded",
    WARNING,
    "Transferred files are being thrown away.",
    "Files were received and discarded because they could not be written.",
    "On an access point this is the output of finished jobs, which must run again.",
    "Make the folder in the message exist and be writable. If it is the spool, it is yours to fix; if it comes from "
    "transfer_output_remaps, the user's.",
    ("grep -h 'get_file(): Failed to open' \"$(condor_config_val LOG)\"/{Shadow,Starter,Sched}Log* | tail",),
    alert="HTCondorTransferBytesDiscarded",
    threshold=50e6,
    share=0.05,
    causes=("site_holds", "shadow_death"),
)
SHADOW_DEATH = Fault(
    "shadow_death",
    WARNING,
    "Shadows keep dying.",
    "Runs ended because the shadow hit a fatal error or was killed. Older releases report an execute node's errors in "
    "this way too.",
    "Each job goes back to the queue and starts over.",
    "Look for ERROR in ShadowLog. If the messages name one execute node, read its StarterLogs. For signal 9, look for "
    "the out-of-memory killer on the access point.",
    (_in_shadow_log('ERROR "'), "grep -h 'Shadow pid .* died' \"$(condor_config_val SCHEDD_LOG)\" | tail"),
    alert="HTCondorShadowExceptions",
    threshold=5,
    share=0.1,
    notable=1,
)
START_REFUSED = Fault(
    "start_refused",
    WARNING,
    "Matched jobs fail to start.",
    "Shadows exited with status 108: the slot was matched, but the job never started.",
    "Jobs wait while slots stay idle.",
    "Read the StartLog of the slots named in ShadowLog. Often START is true at the match and false at the start, or a "
    "firewall is in the way.",
    (_in_shadow_log("was REFUSED"),),
    alert="HTCondorJobStartsFailing",
    threshold=10,
    share=0.25,
)
RUN_TIME_LOST = Fault(
    "run_time_lost",
    WARNING,
    "Much run time is being lost.",
    "Runs that ended in a hold, an eviction or an exception are a large share of all run time. Time before a "
    "checkpoint is not counted.",
    "That work has to be done again.",
    "Follow the finding that lost the most. Runs that all end at the same age point to a limit, or to a failure when "
    "output is sent back.",
    (EXPLAIN, _runs_by("reason")),
    alert="HTCondorRunTimeLost",
    threshold=7200,
    share=0.25,
    causes=("site_holds", "shadow_death", *_NAMED),
)
EVICTION = Fault(
    "eviction",
    WARNING,
    "Evicted jobs send no output back.",
    "Jobs that had run on transferred files were evicted, and nothing was transferred back.",
    "The jobs start over. A job that is longer than the time between evictions never finishes.",
    "Have jobs that can resume set when_to_transfer_output = ON_EXIT_OR_EVICT in the submit file. Files sent back on "
    "eviction go to the job's spool folder for its next run, not to the submit folder. Or give jobs time to finish "
    "with MAXJOBRETIREMENTTIME on the nodes (untested).",
    (_in_shadow_log("is being evicted"), "condor_config_val -name HOST -startd -verbose PREEMPT"),
    alert="HTCondorEvictionsLosingOutput",
    threshold=3,
    share=0.1,
    notable=1,
)
SPOOLING_FAILED = Fault(
    "spooling_failed",
    WARNING,
    "The schedd could not receive a job's files.",
    "The schedd failed to receive the input files of a job submitted with -spool or -remote, as every job that reaches "
    "a CE is.",
    "The submission fails, and leaves no hold or crash to show for it.",
    "Read the SchedLog lines just before the failure. They give the cause: the spool's space or permissions, a "
    "credential that cannot be delegated, or a client that hung up.",
    ("grep -h -B3 'failed to transfer files for job' \"$(condor_config_val SCHEDD_LOG)\" | tail -n 20", _SPACE),
    alert="HTCondorSpoolingFailed",
)
RECONNECT_FAILED = Fault(
    "reconnect_failed",
    WARNING,
    "Shadows cannot reconnect to running jobs.",
    "A shadow lost its starter. Either the node answered that the job was gone, or nothing answered until the job's "
    "lease ran out.",
    "Each job's run is lost.",
    "Check whether the execute nodes restarted or were cut off. If the access point is sometimes down for longer than "
    "JOB_DEFAULT_LEASE_DURATION, raise that (untested).",
    (_in_shadow_log("Reconnect FAILED"),),
    alert="HTCondorReconnectsFailing",
    threshold=3,
    share=0.05,
    notable=1,
)
JOB_FAILED = Fault(
    "job_failed",
    WARNING,
    "Jobs exited with an error or were killed by a signal.",
    "The job's program ended with a code other than 0, or by a signal, and no node is to blame.",
    "HTCondor counts the job as done unless its submit file asks for a retry.",
    "Read the job's error file.",
    ("condor_history JOB -limit 1 -af ExitCode MemoryUsage DiskUsage Err",),
    threshold=USER_FAILURES.threshold,
)
JOB_LOOP = Fault(
    "job_loop",
    WARNING,
    "A job keeps starting over.",
    "One job ran again and again without finishing, or was held and released over and over.",
    "It takes a slot each time, and will not finish by itself.",
    "Fix the cause, and bound the retries with max_retries, or with NumHolds in the release expression.",
    ("condor_q JOB -af HoldReason NumHolds LastRemoteHost",),
    threshold=5,
)
RUN_LIMIT = Fault(
    "run_limit",
    WARNING,
    "Jobs are evicted whenever they reach one run length.",
    "Evictions came after nearly the same run time, so a limit ends them and not chance.",
    "A job that needs longer than the limit never finishes, and loses its whole run each time.",
    "Split the work, have the job keep checkpoints with checkpoint_exit_code, or send it to nodes that allow longer "
    "runs. `condor_config_val -name HOST -startd -verbose PREEMPT` shows a node's rule.",
    threshold=3,
)
REMOVED_BY_POLICY = Fault(
    "removed_by_policy",
    WARNING,
    "A policy removed jobs.",
    "The job's periodic_remove or the pool's SYSTEM_PERIODIC_REMOVE became true.",
    "The job has left the queue with no output, and has to be submitted again.",
    "The rule did what it says. If it should not have, change the expression; `condor_config_val -dump "
    "SYSTEM_PERIODIC` shows the pool's.",
    threshold=20,
)
TRANSFER_FAILED = Fault(
    "transfer_failed",
    WARNING,
    "File transfers failed.",
    "A transfer failed, and no hold in these logs goes with it.",
    "The job was held or went back to the queue.",
    "Fix what the error names.",
    causes=("transfer_plugin", "disk_full", "scratch_dir"),
    notable=1,
)
REMOVED = Fault(
    "removed",
    INFO,
    "Running jobs were removed.",
    "Someone ran condor_rm on jobs that were running.",
    "Their run time is lost.",
    "Nothing is broken.",
)

JOB_FAULTS: tuple[Fault, ...] = (
    BAD_NODE,
    BAD_ENDPOINT,
    BAD_ACCESS_POINT,
    SHARED_FAILURE,
    USER_FAILURES,
    HOLD,
    SITE_HOLDS,
    SITE_HOLD_SURGE,
    HOLD_STORM,
    BYTES_DISCARDED,
    SHADOW_DEATH,
    START_REFUSED,
    RUN_TIME_LOST,
    EVICTION,
    SPOOLING_FAILED,
    RECONNECT_FAILED,
    JOB_FAILED,
    JOB_LOOP,
    RUN_LIMIT,
    REMOVED_BY_POLICY,
    TRANSFER_FAILED,
    REMOVED,
)
