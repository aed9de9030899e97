"""HTCondor's numeric codes and their names."""

UNKNOWN = "unknown"


def _numbered(first: int, names: str) -> dict[str, str]:
    return {str(number): name for number, name in enumerate(names.split(), first) if name != "-"}


HOLD_NAMES = _numbered(
    0,
    """Unspecified UserRequest GlobusGramError JobPolicy CorruptedCredential JobPolicyUndefined
    FailedToCreateProcess UnableToOpenOutput UnableToOpenInput UnableToOpenOutputStream
    UnableToOpenInputStream InvalidTransferAck TransferOutputError TransferInputError IwdError
    SubmittedOnHold SpoolingInput JobShadowMismatch InvalidTransferGoAhead HookPrepareJobFailure
    MissedDeferredExecutionTime StartdHeldJob UnableToInitUserLog FailedToAccessUserAccount
    NoCompatibleShadow InvalidCronSettings SystemPolicy SystemPolicyUndefined GlexecChownSandboxToUser
    PrivsepChownSandboxToUser GlexecChownSandboxToCondor PrivsepChownSandboxToCondor
    MaxTransferInputSizeExceeded MaxTransferOutputSizeExceeded JobOutOfResources InvalidDockerImage
    FailedToCheckpoint EC2UserError EC2InternalError EC2AdminError EC2ConnectionProblem EC2ServerError
    EC2InstancePotentiallyLostError PreScriptFailed PostScriptFailed SingularityTestFailed
    JobDurationExceeded JobExecuteExceeded HookShadowPrepareJobFailure CannotSwitchPrimaryGroup""",
)
TRANSFER_HOLD_CODES = {"output": 12, "input": 13}
MISSED_DEFERRAL = 20
# Only a shadow or a starter gives these, so such a hold ended a run.
RUN_ONLY_HOLDS = frozenset({6, 7, 8, 9, 10, 11, 12, 13, 18, 19, 21, 32, 33, 34, 35, 36, 43, 44, 45, 46, 47})
# Whoever writes the policy or runs condor_hold picks the subcode of these.
FREE_SUBCODE_HOLDS = frozenset({"1", "3", "21", "26"})
ERRNO_SUBCODE_HOLDS = frozenset({"6", "7", "8", "9", "10", "12", "13", "14"})

VACATE_NAMES = _numbered(
    1000,
    """JobPolicyVacate SystemPolicyVacate ShadowException JobNotStarted UserVacateJob JobShouldRequeue
    FailedToActivateClaim StarterError ReconnectFailed ClaimDeactivated StartdVacateCommand
    StartdPreemptExpression StartdException StartdShutdown StartdDraining StartdCoalesce StartdHibernate
    StartdReleaseCommand StartdPreemptingClaimRank StartdPreemptingClaimUserPrio VMError ContainerError
    ScheddVacate JobRemoved ScratchDirError SuccessfulCheckpoint ActivationRefusedBadRequest
    ActivationRefusedNoMatch ActivationRefusedStillCleaning ActivationRefusedWorklifeExpired
    ActivationRefusedPreempted ActivationRefusedBroken ActivationRefusedNotIdle ActivationRefusedUnclaimed
    ActivationRefusedClaimNotFound ActivationRefusedOldClaim ActivationRefusedUnhealthy StartdRehoming""",
)

RECONNECT_FAILED, CLAIM_DEACTIVATED, STARTD_SHUTDOWN, JOB_REMOVED = 1008, 1009, 1013, 1023
NOT_STARTED_CODES = frozenset({1003, 1006, *range(1026, 1037)})
SET_UP_CODES = frozenset({6, 7, 8, 9, 10, 14, 19, 32, 35, 43, 45, 1024})  # The job's program was never started.
# Someone's command: condor_hold, condor_vacate_job, condor_vacate, a shutdown, a drain, a release, condor_rm.
PLANNED_CODES = frozenset({1, 1004, 1010, 1013, 1014, 1015, 1016, 1017, 1022, 1023, 1025, 1037})

EVENT_NAMES = _numbered(
    0,
    """submit execute executable_error checkpointed evicted terminated image_size shadow_exception generic
    aborted suspended unsuspended held released node_execute node_terminated post_script_terminated
    globus_submit globus_submit_failed globus_resource_up globus_resource_down remote_error disconnected
    reconnected reconnect_failed grid_resource_up grid_resource_down grid_submit job_ad_information
    status_unknown status_known stage_in stage_out attribute_update pre_skip cluster_submit cluster_remove
    factory_paused factory_resumed none file_transfer reserve_space release_space file_complete file_used
    file_removed dataflow_job_skipped common_files""",
)

SHADOW_EXIT_NAMES = {"4": "EXCEPTION", "44": "DPRINTF_ERROR", "signal": "SIGNAL"} | _numbered(
    100,
    """JOB_EXITED JOB_CKPTED JOB_KILLED JOB_COREDUMPED - JOB_NO_MEM JOB_SHADOW_USAGE JOB_SHOULD_REQUEUE
    JOB_NOT_STARTED JOB_BAD_STATUS JOB_EXEC_FAILED JOB_NO_CKPT_FILE JOB_SHOULD_HOLD JOB_SHOULD_REMOVE
    JOB_MISSED_DEFERRAL_TIME JOB_EXITED_AND_CLAIM_CLOSING JOB_RECONNECT_FAILED JOB_CXFER_FAILED_REQUEUE
    JOB_CXFER_FAILED_HOLD JOB_MAPPING_FAILED""",
)
SHADOW_FINISHED = frozenset({"100", "103", "115"})
SHADOW_HELD = frozenset({"112", "114", "118"})
SHADOW_REQUEUED = frozenset({"101", "107", "116", "117"})
SHADOW_REMOVED = frozenset({"102", "113"})
SHADOW_BROKE = frozenset({"4", "44", "105", "119", "signal"})

# The logs' numbers are Linux's, whatever the platform that reads them.
SIGNAL_NAMES = _numbered(
    1,
    """SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE
    SIGALRM SIGTERM SIGSTKFLT SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ
    SIGVTALRM SIGPROF SIGWINCH SIGIO SIGPWR SIGSYS""",
)

ERRNO_TEXT = {
    "1": "EPERM, operation not permitted",
    "2": "ENOENT, no such file or directory",
    "5": "EIO, input/output error",
    "8": "ENOEXEC, not an executable format",
    "12": "ENOMEM, out of memory",
    "13": "EACCES, permission denied",
    "17": "EEXIST, file exists",
    "20": "ENOTDIR, not a directory",
    "21": "EISDIR, is a directory",
    "23": "ENFILE, too many open files on the host",
    "24": "EMFILE, too many open files",
    "26": "ETXTBSY, text file busy",
    "27": "EFBIG, file too large",
    "28": "ENOSPC, no space left on device",
    "30": "EROFS, read-only file system",
    "36": "ENAMETOOLONG, file name too long",
    "40": "ELOOP, too many symbolic links",
    "62": "ETIME, the transfer plugin timed out",
    "104": "ECONNRESET, connection reset",
    "107": "ENOTCONN, the file system is not connected",
    "110": "ETIMEDOUT, connection timed out",
    "116": "ESTALE, stale file handle",
    "122": "EDQUOT, disk quota exceeded",
}

WINDOWS_EXCEPTIONS = {
    0x80000002: "DATATYPE_MISALIGNMENT",
    0x80000003: "BREAKPOINT",
    0xC0000005: "ACCESS_VIOLATION",
    0xC0000006: "IN_PAGE_ERROR",
    0xC0000017: "NO_MEMORY",
    0xC000001D: "ILLEGAL_INSTRUCTION",
    0xC0000094: "INT_DIVIDE_BY_ZERO",
    0xC00000FD: "STACK_OVERFLOW",
    0xC0000135: "DLL_NOT_FOUND",
    0xC000013A: "CONTROL_C_EXIT",
    0xC0000142: "DLL_INIT_FAILED",
    0xC0000374: "HEAP_CORRUPTION",
    0xC0000409: "STACK_BUFFER_OVERRUN",
}
_EXIT_NAMES = {"0": "none", "4": "EXCEPT", "44": "DPRINTF_ERROR"}


def name_of(code: int | None) -> str:
    """Of a hold's or a vacate's code. "" if it has none."""
    return HOLD_NAMES.get(str(code)) or VACATE_NAMES.get(str(code), "")


def signal_name(number: str) -> str:
    return SIGNAL_NAMES.get(number, f"SIG{number}")


def exit_name(status: str) -> str:
    """The `exception` label for a daemon's exit status."""
    return _EXIT_NAMES.get(status, f"EXIT_{status}")


def windows_exception_name(code: str | None, name: str | None) -> str:
    """Windows logs a name, a signed code and a name, or a code and free text that must not be a label."""
    if name:
        return name
    if code is None:
        return "UNKNOWN_EXCEPTION"
    unsigned = int(code) & 0xFFFFFFFF
    return WINDOWS_EXCEPTIONS.get(unsigned, f"EXCEPTION_{unsigned:08X}")
