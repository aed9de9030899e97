"""How the commonest messages that no rule wants begin. A line with one is passed over before any rule is tried.

The table only saves time, so it need not be complete, and it is used only with HTCondor's default headers.
A test fails if a rule could match one of these.
"""

from htcondor_exporter.condor.lognames import NEGOTIATOR, SCHEDD, SHADOW, STARTD, STARTER

_FOR_EACH_PROCESS = (
    *("*****", "** $", "** /", "** Configuration", "** Log", "** PID", "** Subsys", "** condor_"),
    *("Using config", "Using local", "   /", "/etc/condor/", "config Macros", "CLASSAD_CACHING is", "Daemon Log"),
    *("SharedPortEndpoint: wai", "DaemonCore: com", "DaemonCore: pri", "Not entering", "Transfer exit"),
)
ROUTINE_STARTS = {
    SHADOW: (
        *_FOR_EACH_PROCESS,
        *("Initializing a", "LIMIT_DIRECTORY_ACCESS =", "Reporting job", "Sending DEACT", "Mock term"),
    ),
    STARTER: (
        *_FOR_EACH_PROCESS,
        *("setting the", "Communicating with", "Submitting mac", "Chirp config", "Initialized IO", "Done setting"),
        *("Set filet", "Requesting gui", "Received the", "File transfer com", "Starting a", "IWD: /", "Renice expr"),
        *("Running job", "About to", "Create_Process suc", "All jobs", "**** condor_"),
        *("Starting job", "Returning from", "Result of", "JICShadow::notifyJobT", "ReliSock::put_file"),
        *("Failed to write ToE tag", "error unregistering pid", *(f"Job {digit}" for digit in range(1, 10))),
    ),
    SCHEDD: (
        *("QmgmtPeer::setEffectiveOwner(", "Starting add", "job_transforms for", "Completed REL", "Match rec"),
        *("Activity on", "Finished sen", "Negotiation ended"),
    ),
    NEGOTIATOR: (
        *("Phase 1", "Phase 2", "Phase 3", "Phase 4", "Starting pre", "Prefetch sum", "Got ads", "Public ads"),
        *("  Getting s", "  Getting S", "  Sorting", "  Negotiating with", "    Got NO_MORE", "0 seconds so far"),
    ),
    "collector": (
        *("MachineSlotAd: Up", "MachineSlotAd: Ins", "MachinePvtAd :", "Got INV", "Got QUERY", "Query info"),
        *("QueryWorker: fork", "\t\t**** Removed"),
    ),
}
# What stands between the stamp and the message by default: the pid, or a shadow's job and pid once it knows them.
USUAL_FIELDS = {STARTER: r"\([^ ]*+ ", SCHEDD: r"\([^ ]*+ ", SHADOW: r"(?:\([^ ]*+ \([^ ]*+ |)"}
# What follows a slot's name.
ROUTINE_OF_SLOTS = {
    STARTD: (
        *("Got activate_", "Got universe", "Remote job", "Remote owner", "Called deact", "Received final"),
        *("State change: claim-", "State change: claiming", "State change: starter e", "State change: received"),
        *("State change: No preempting", "State change: IS_OWNER", "Request acc", "New dSlot", "\tCpus"),
    )
}
