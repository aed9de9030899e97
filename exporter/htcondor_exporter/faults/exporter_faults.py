"""The faults of the exporter, and of watching a fleet."""

from htcondor_exporter.faults.fault import CRITICAL, INFO, WARNING, Fault

_CHECK = "htcondor-exporter check   # as the exporter's user, with its flags"
_ANSWERS = ("ping -c 3 HOST", "curl -i http://HOST:19618/-/ready", "systemctl status htcondor-exporter")
_NO_ANSWER = (
    "Prometheus gets no metrics from it: the host is dead or cut off, or only its exporter is. The exporter "
    "answers 503 while it first reads the logs on disk, and when its log or state folder hangs."
)
_PLANNED = "For planned work, set a silence in Alertmanager; for a retired host, remove the target."

# These are about scrapes that fail, and so end as soon as one succeeds.
UNANSWERED = (
    Fault(
        "central_manager_down",
        CRITICAL,
        "A central manager does not answer.",
        _NO_ANSWER,
        "If the host is down, no new job is matched, and running jobs go on. If only the exporter is, nobody would "
        "hear of a fault there.",
        f"If `condor_status -collector` fails too, bring the host back; if it answers, start the exporter. {_PLANNED}",
        ("condor_status -collector", *_ANSWERS),
        alert="HTCondorCentralManagerDown",
    ),
    Fault(
        "access_point_down",
        CRITICAL,
        "An access point does not answer.",
        _NO_ANSWER,
        "If the host is down, nobody can submit there, and its running jobs are lost when their leases end, after "
        "40 minutes by default. If only the exporter is, nobody would hear of a fault there.",
        f"Bring the host back before its jobs' leases end; if the host is up, start the exporter. {_PLANNED}",
        ("condor_status -schedd", *_ANSWERS),
        alert="HTCondorAccessPointDown",
    ),
    Fault(
        "exporter_down",
        WARNING,
        "The HTCondor exporter cannot be scraped.",
        _NO_ANSWER,
        "No HTCondor alert can start for this host. Nothing is lost: on its return the exporter reads what it "
        "missed, if the logs are still there.",
        "Check the host, then start the exporter or fix what its last message names. From another host it answers "
        f"only if `--web.listen-address` is not loopback. {_PLANNED}",
        _ANSWERS,
        alert="HTCondorExporterDown",
        causes=("central_manager_down", "access_point_down"),
    ),
)

_FLEET = (
    Fault(
        "execute_nodes_down",
        CRITICAL,
        "A large share of a pool's execute nodes is lost.",
        "A node counts once it has not answered for 5 minutes, or while its master or a daemon is dead, frozen or "
        "crash-looping. The nodes' own tickets are silenced meanwhile. Target labels that differ between nodes, "
        "such as a rack, are those of one that is lost.",
        "The pool has lost that share of its capacity, and the jobs that ran there start again.",
        "Look for what the lost nodes share: power, a switch, a firewall rule, or a configuration or package that "
        f"was just pushed. The Pool overview dashboard lists them. {_PLANNED}",
        ("condor_status -master", *_ANSWERS),
        alert="HTCondorExecuteNodesDown",
        threshold=3,
        share=0.25,
    ),
    Fault(
        "pool_has_no_targets",
        CRITICAL,
        "Prometheus has no targets for a pool.",
        "There is no exporter among the targets at all, or none is left in a pool that is listed under `pools` in "
        "the site's file, or that had an access point or a central manager within the last day.",
        "No other alert can fire for the pool, whatever happens in it.",
        "Check the scrape configuration and its service discovery: the file that `htcondor-exporter targets` "
        "writes, or the PodMonitor's selector. For a pool that was retired, silence this for a day.",
        ("promtool check config /etc/prometheus/prometheus.yml", "htcondor-exporter targets"),
        alert="HTCondorPoolHasNoTargets",
    ),
    Fault(
        "clock_wrong",
        WARNING,
        "A host's clock is wrong.",
        "The master touches its log every minute as it should, but the file's time is not Prometheus's. If the log "
        "folder is on a file server, that server's clock may be the wrong one.",
        "Tokens and certificates may be refused, and ages on dashboards are wrong.",
        "Start the host's time service, and check that it reaches its servers.",
        ("date -u", "timedatectl"),
        alert="HTCondorClockWrong",
        threshold=180,
    ),
)

_OWN = (
    Fault(
        "log_unreadable",
        WARNING,
        "The exporter cannot read a log.",
        'A log file, or the folder (`log="folder"`), is gone or cannot be read.',
        "What that log says is not counted until it can be.",
        "Give the exporter's user read access, or restore the mount. A damaged `.gz` generation stays unreadable: "
        "move it away.",
        (_CHECK,),
        alert="HTCondorExporterLogUnreadable",
    ),
    Fault(
        "blind_spot",
        WARNING,
        "The exporter has a blind spot.",
        "The `cause` label says which: lines with no known `header`, a `config` that condor_config_val could not "
        "give, logs in another time `zone`, or a `pattern` of your own that was too slow and is switched off.",
        "A fault there would go unseen.",
        "Run `htcondor-exporter check`, or open the status page: both give the fix.",
        (_CHECK,),
        alert="HTCondorExporterBlindSpot",
        causes=("unrecognised_lines", "log_time_wrong"),
    ),
    Fault(
        "no_logs",
        WARNING,
        "The exporter finds no HTCondor logs.",
        "The folder exists but holds no HTCondor log.",
        "The host looks healthy whatever happens on it.",
        "Correct `--log-dir` or the container's mount.",
        ("condor_config_val LOG", _CHECK),
        alert="HTCondorExporterSeesNoLogs",
        causes=("log_unreadable",),
    ),
    Fault(
        "log_stale",
        WARNING,
        "A log has stopped although jobs run.",
        "Jobs are ending, which SchedLog, ShadowLog and the event log all record, yet one of them has nothing new.",
        "Counts that need that log are short, or lack their codes.",
        "Point `--log-dir` or `--event-log` at the file in use, and remove a leftover one.",
        ("condor_config_val SCHEDD_LOG SHADOW_LOG EVENT_LOG",),
        alert="HTCondorExporterLogStale",
        threshold=7200,
        causes=("log_unreadable", "log_time_wrong", "clock_wrong", "unrecognised_lines", "exporter_behind"),
    ),
    Fault(
        "exporter_behind",
        WARNING,
        "The exporter cannot keep up with a log.",
        "Much of a log is waiting to be read.",
        "Alerts come late, and a generation may be deleted before it is read.",
        "Give the exporter more CPU, lower the debug level, or simplify your own counters' patterns.",
        ("curl -s http://HOST:19618/metrics | grep ^process_", "condor_config_val -dump _DEBUG"),
        alert="HTCondorExporterBehind",
        threshold=10e6,
    ),
    Fault(
        "unrecognised_lines",
        WARNING,
        "The exporter does not understand a log's headers.",
        "Nearly all of a log's lines begin with no time in a known form.",
        "Those lines are not counted.",
        "Give HTCondor's DEBUG_TIME_FORMAT as `--time-format`. To count the lines that were missed, stop the "
        "exporter and remove its state.",
        ("condor_config_val DEBUG_TIME_FORMAT", _CHECK),
        alert="HTCondorExporterUnrecognisedLines",
        threshold=5,
        share=0.9,
    ),
    Fault(
        "log_time_wrong",
        WARNING,
        "Log times disagree with the clock.",
        "The time in the newest line is far from the file's modification time. The exporter assumes another time "
        "zone than HTCondor's, as is usual in a container.",
        "Totals are right, but ages and the counts of the last hour are not, so alerts may be missed.",
        "Set `--log-timezone` to HTCondor's zone, or mount `/etc/localtime` into the container.",
        ('date; tail -n 1 "$(condor_config_val MASTER_LOG)"',),
        alert="HTCondorExporterLogTimeWrong",
        threshold=600,
    ),
    Fault(
        "missed_lines",
        WARNING,
        "The exporter could not read or keep something.",
        "A rotated log was deleted unread, a line was over 512 KiB, or a limit on files, runs or joins was reached.",
        "Counts for that time may be too low.",
        "See which on the Exporter health dashboard. For gaps, keep more log: raise `MAX_<SUBSYS>_LOG`, "
        "`MAX_NUM_<SUBSYS>_LOG` or `EVENT_LOG_MAX_ROTATIONS`. For ignored files, remove old per-job StarterLogs. "
        '`what="blocks"` is a bug: please report the traceback in the exporter\'s log.',
        ("curl -s http://HOST:19618/metrics | grep -E 'exporter_(gaps|oversize|dropped|ignored)'",),
        alert="HTCondorExporterMissedLines",
    ),
    Fault(
        "state_not_saved",
        WARNING,
        "The exporter cannot write its checkpoint.",
        "The state folder is full or read-only.",
        "After a restart, lines that have been rotated away since are missing from the counters.",
        "Free space in the state folder, or mend its permissions. The exporter recovers without a restart.",
        (_CHECK,),
        alert="HTCondorExporterStateNotSaved",
    ),
    Fault(
        "state_rebuilt",
        INFO,
        "The exporter's checkpoint was corrupt.",
        "The state could not be read at start-up, within the last hour, and was set aside in the state folder.",
        "Counters restarted from what the logs still hold.",
        "Check the state folder's disk, then delete the file that was set aside.",
        ("journalctl -u htcondor-exporter | grep corrupt",),
        alert="HTCondorExporterStateRebuilt",
    ),
    Fault(
        "config_rejected",
        WARNING,
        "The exporter refused its new configuration.",
        "A reload found an error in the configuration file.",
        "The edit is not in force, and the next restart will fail.",
        "Correct the file and run `systemctl reload htcondor-exporter`.",
        ("htcondor-exporter check --config.file FILE",),
        alert="HTCondorExporterConfigRejected",
    ),
)

EXPORTER_FAULTS: tuple[Fault, ...] = (*UNANSWERED, *_FLEET, *_OWN)
