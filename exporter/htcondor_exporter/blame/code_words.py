"""Every hold and vacate code in plain words, by its name. Each `why` can follow "because"."""

from typing import NamedTuple


class Words(NamedTuple):
    why: str
    advice: str


_RELEASE = "then `{{ release }}`"
_SYSTEM_RULES = "`condor_config_val -dump SYSTEM_PERIODIC` shows the pool's rules."
_AGAIN = "Nothing is broken, and the jobs run again by themselves."
_NEXT_SLOT = "The jobs are matched again by themselves."
_STARTER_LOG = "the slot's StarterLog on the node"
_NODE_SETTING = "condor_config_val -name {{ execute_host }} -startd -verbose"
_GRID_LOG = "GridmanagerLog has the service's answer."


def _chown(tool: str, to: str) -> Words:
    return Words(
        f"{tool} could not hand the job's scratch folder to {to}",
        f"Check {tool}'s configuration and the execute folder's owner on the node, {_RELEASE}.",
    )


CODE_WORDS = {
    "Unspecified": Words(
        "something held the job and gave no code",
        f"Fix what the hold's reason says, {_RELEASE}. `condor_q -hold {{{{ job }}}}` shows the reason.",
    ),
    "UserRequest": Words("someone ran condor_hold", "Nothing is broken. `{{ release }}` lets the jobs run."),
    "GlobusGramError": Words(
        "the remote site's Globus gatekeeper reported an error",
        f"The subcode is GRAM's error number; check the remote site and the proxy, {_RELEASE}.",
    ),
    "JobPolicy": Words(
        "the job's own hold expression became true",
        "The rule did what it says. If it should not have, change periodic_hold or on_exit_hold in the submit file.",
    ),
    "CorruptedCredential": Words(
        "the job's proxy has expired or is about to",
        f"Renew the proxy that the job uses, {_RELEASE}.",
    ),
    "JobPolicyUndefined": Words(
        "one of the job's own policy expressions was UNDEFINED",
        "It names an attribute that is misspelt or not yet set. Compare with =?=, or give a default.",
    ),
    "FailedToCreateProcess": Words(
        "the executable could not be started",
        "Check that it exists and can be run, that it was built for the node's processor or its #! line names an "
        "interpreter that the node has, and that it has no Windows line endings.",
    ),
    "UnableToOpenOutput": Words(
        "the job's output or error file could not be opened",
        "Check that the folders of `output` and `error` in the submit file exist and can be written. Without file "
        "transfer, the node must have them mounted.",
    ),
    "UnableToOpenInput": Words(
        "the job's standard input could not be opened", "Check that the submit file's `input` exists and can be read."
    ),
    "UnableToOpenOutputStream": Words(
        "the streamed output or error could not be written on the access point",
        "Check the folders of `output` and `error`, or turn stream_output and stream_error off.",
    ),
    "UnableToOpenInputStream": Words(
        "the streamed input could not be read on the access point",
        "Check the submit file's `input`, or turn stream_input off.",
    ),
    "InvalidTransferAck": Words(
        "the other side of a file transfer sent an answer that made no sense",
        f"Compare the HTCondor versions of the access point and the node, {_RELEASE}.",
    ),
    "TransferOutputError": Words(
        "the transfer of output files failed",
        "Check that the job makes every output file, and that each destination exists.",
    ),
    "TransferInputError": Words(
        "the transfer of input files failed", "Check that every file and URL to transfer exists and can be read."
    ),
    "IwdError": Words(
        "the job's working folder could not be entered",
        f"Check that initialdir, or the folder that it was submitted from, exists and is mounted, {_RELEASE}.",
    ),
    "SubmittedOnHold": Words("the job was submitted on hold", "`{{ release }}` lets the jobs run."),
    "SpoolingInput": Words(
        "the job's input files were still being spooled",
        "It is released when they have arrived. If it stays held, the submitting client died: submit it again.",
    ),
    "JobShadowMismatch": Words(
        "the job was linked with a release of HTCondor that the shadow does not support",
        "Link the standard-universe program again with this release.",
    ),
    "InvalidTransferGoAhead": Words(
        "the other side of a file transfer never gave a valid go-ahead",
        f"Look for a broken connection or a full transfer queue in ShadowLog, {_RELEASE}.",
    ),
    "HookPrepareJobFailure": Words(
        "the node's prepare-job hook failed",
        f"Read the hook's message in {_STARTER_LOG}. The subcode is its exit status, or minus its signal.",
    ),
    "MissedDeferredExecutionTime": Words(
        "the job missed the time at which it was to start",
        "Widen deferral_window or cron_window, raise deferral_prep_time, and check the node's clock.",
    ),
    "StartdHeldJob": Words(
        "the execute node's own policy held the job",
        f"Keep the job within the node's rule, WANT_HOLD. `{_NODE_SETTING} WANT_HOLD` shows it.",
    ),
    "UnableToInitUserLog": Words(
        "the job's event log could not be opened",
        f"Check that the folder of the submit file's `log` exists and can be written, {_RELEASE}.",
    ),
    "FailedToAccessUserAccount": Words(
        "the access point could not switch to the owner's account",
        f"Check that the account exists there and that the directory service answers, {_RELEASE}.",
    ),
    "NoCompatibleShadow": Words(
        "the access point has no shadow that can run this kind of job",
        "Check the job's universe, and that `condor_config_val -verbose SHADOW` names a program that exists.",
    ),
    "InvalidCronSettings": Words(
        "the job's cron schedule is not valid", "Correct the cron_ lines of the submit file, and submit it again."
    ),
    "SystemPolicy": Words(
        "the pool's SYSTEM_PERIODIC_HOLD became true", f"Keep the job within the rule, or change it. {_SYSTEM_RULES}"
    ),
    "SystemPolicyUndefined": Words(
        "one of the pool's policy expressions was UNDEFINED for this job",
        f"Make the expression cope with a missing attribute. {_SYSTEM_RULES}",
    ),
    "GlexecChownSandboxToUser": _chown("glexec", "the user"),
    "PrivsepChownSandboxToUser": _chown("PrivSep", "the user"),
    "GlexecChownSandboxToCondor": _chown("glexec", "HTCondor"),
    "PrivsepChownSandboxToCondor": _chown("PrivSep", "HTCondor"),
    "MaxTransferInputSizeExceeded": Words(
        "the job's input files are larger than MAX_TRANSFER_INPUT_MB allows",
        "Fetch large inputs by URL, or raise max_transfer_input_mb in the submit file if the site permits.",
    ),
    "MaxTransferOutputSizeExceeded": Words(
        "the job's output files are larger than MAX_TRANSFER_OUTPUT_MB allows",
        "Send large outputs to a URL, list fewer in transfer_output_files, or raise max_transfer_output_mb.",
    ),
    "JobOutOfResources": Words(
        "the job used more memory or disk than it asked for",
        "Raise request_memory or request_disk. The hold reason in `condor_q -hold {{ job }}` says which.",
    ),
    "InvalidDockerImage": Words(
        "the job's container image could not be pulled or started",
        "Check the image's name, tag and architecture, and that the nodes may pull it from its registry.",
    ),
    "FailedToCheckpoint": Words(
        "the job's checkpoint failed or could not be sent back",
        "Check that the job exits with checkpoint_exit_code, makes every file in transfer_checkpoint_files, and that "
        "the spool or checkpoint_destination has room.",
    ),
    "EC2UserError": Words("the cloud job's description is wrong", "Check the ec2_ lines and the key files."),
    "EC2InternalError": Words("HTCondor's cloud helper failed", f"Release the job to try again. {_GRID_LOG}"),
    "EC2AdminError": Words("HTCondor's cloud helper is not set up", "Check EC2_GAHP on the access point."),
    "EC2ConnectionProblem": Words("the cloud service could not be reached", f"Check its URL. {_GRID_LOG}"),
    "EC2ServerError": Words("the cloud service reported an error", f"Check the account's limits. {_GRID_LOG}"),
    "EC2InstancePotentiallyLostError": Words(
        "HTCondor lost track of the cloud instance", "Look for it in the provider's console: it may still cost money."
    ),
    "PreScriptFailed": Words("the job's PreCmd failed", "Run the PreCmd script by hand; it must exit 0."),
    "PostScriptFailed": Words("the job's PostCmd failed", "Run the PostCmd script by hand; it must exit 0."),
    "SingularityTestFailed": Words(
        "the Singularity or Apptainer container failed its test before the job",
        "Check that the image exists and that the node can read and start it.",
    ),
    "JobDurationExceeded": Words(
        "the job ran into its time limit, allowed_job_duration, which includes transfers",
        "Raise allowed_job_duration, or split the work.",
    ),
    "JobExecuteExceeded": Words(
        "the job ran into its time limit, allowed_execute_duration",
        "Raise allowed_execute_duration, or have the job keep checkpoints, each of which starts the time again.",
    ),
    "HookShadowPrepareJobFailure": Words(
        "the access point's prepare-job hook failed", f"Read the hook's message in ShadowLog, fix that, {_RELEASE}."
    ),
    "CannotSwitchPrimaryGroup": Words(
        "the job could not run with the primary group that it asked for",
        "Check that the owner is in the group that primary_unix_group names, on the nodes too.",
    ),
    "JobPolicyVacate": Words(
        "the job's own periodic_vacate became true", "If it should not have, change it in the submit file."
    ),
    "SystemPolicyVacate": Words("the pool's SYSTEM_PERIODIC_VACATE became true", _SYSTEM_RULES),
    "ShadowException": Words(
        "the shadow hit a fatal error", "The message names the cause; ShadowLog and the slot's StarterLog have more."
    ),
    "JobNotStarted": Words(
        "the shadow could not get the job started", "Read the job's lines in ShadowLog, and its common input files."
    ),
    "UserVacateJob": Words("someone ran condor_vacate_job", _AGAIN),
    "JobShouldRequeue": Words(
        "the job's own policy sent it back to the queue", "Check on_exit_remove and max_retries in the submit file."
    ),
    "FailedToActivateClaim": Words(
        "the node refused or did not answer the request to start a job",
        "The node's StartLog says why it refused. If that has no line at the time, its startd was frozen or down.",
    ),
    "StarterError": Words(
        "the starter failed to set the job up on the node", f"Read the last lines of {_STARTER_LOG}."
    ),
    "ReconnectFailed": Words(
        "the shadow lost the starter and could not reconnect",
        "Check whether the node restarted, and the network to it.",
    ),
    "ClaimDeactivated": Words(
        "the claim was deactivated while it ran", "The node's StartLog and the access point's SchedLog say who asked."
    ),
    "StartdVacateCommand": Words("an administrator ran condor_vacate on the node", _AGAIN),
    "StartdPreemptExpression": Words(
        "the node's PREEMPT expression became true",
        f"The node's owner set that rule, and the jobs run again by themselves. `{_NODE_SETTING} PREEMPT` shows it.",
    ),
    "StartdException": Words("the node's startd hit a fatal error", "Read the last ERROR line of the node's StartLog."),
    "StartdShutdown": Words(
        "the node's startd was shut down",
        f"{_AGAIN} Next time, give condor_off the option -peaceful, which lets running jobs finish first.",
    ),
    "StartdDraining": Words(
        "the node was drained",
        f"{_AGAIN} A drain evicts at once unless MAXJOBRETIREMENTTIME on the node gives jobs time to finish.",
    ),
    "StartdCoalesce": Words(
        "the job's slot was merged with others for a larger job", f"Someone ran condor_now. {_AGAIN}"
    ),
    "StartdHibernate": Words("the node went to sleep", "If it should not while it has jobs, change its HIBERNATE."),
    "StartdReleaseCommand": Words("the schedd gave the claim back", "SchedLog says why, if nobody asked it to."),
    "StartdPreemptingClaimRank": Words(
        "the node preferred another job, by its RANK",
        f"The jobs run again by themselves. `{_NODE_SETTING} RANK` shows whom the node prefers.",
    ),
    "StartdPreemptingClaimUserPrio": Words(
        "a user with a better priority was given the slot",
        "`condor_userprio` shows the priorities, and PREEMPTION_REQUIREMENTS on the central manager the rule.",
    ),
    "VMError": Words("the node could not manage the virtual machine", "Read the node's VMGahpLog."),
    "ContainerError": Words(
        "the node's container runtime failed", f"Check the Docker service on the node, and read {_STARTER_LOG}."
    ),
    "ScheddVacate": Words("the schedd vacated the job, as it does for condor_vacate_job or when it shuts down", _AGAIN),
    "JobRemoved": Words("the job was removed from the queue", "Nothing is broken."),
    "ScratchDirError": Words(
        "the starter could not make the job's scratch folder",
        "Check that the disk of `condor_config_val EXECUTE` on the node is mounted, writable and not full, and its "
        "LVM volume group if it has one.",
    ),
    "SuccessfulCheckpoint": Words("the job sent a checkpoint and then had to leave its slot", "It goes on from there."),
    "ActivationRefusedBadRequest": Words(
        "the node found the job's description incomplete", "The node's StartLog names the attribute."
    ),
    "ActivationRefusedNoMatch": Words(
        "the slot no longer matched the job when it was to start",
        "The node's START changed its answer. `condor_q -better-analyze {{ job }} -reverse -machine "
        "{{ execute_host }}` shows the clause that fails.",
    ),
    "ActivationRefusedStillCleaning": Words(
        "the slot was still cleaning up after the job before", f"{_NEXT_SLOT} If it is common, the node's disk is slow."
    ),
    "ActivationRefusedWorklifeExpired": Words("the claim had outlived CLAIM_WORKLIFE", _NEXT_SLOT),
    "ActivationRefusedPreempted": Words("the claim was preempted before the job could start", _NEXT_SLOT),
    "ActivationRefusedBroken": Words(
        "the slot is marked as broken", "The node's StartLog says why. Fix that, and restart its startd."
    ),
    "ActivationRefusedNotIdle": Words("the slot was still busy", _NEXT_SLOT),
    "ActivationRefusedUnclaimed": Words("the slot was no longer claimed", _NEXT_SLOT),
    "ActivationRefusedClaimNotFound": Words(
        "the node did not know the claim", "See in the node's MasterLog whether its startd restarted."
    ),
    "ActivationRefusedOldClaim": Words("the claim had been used up", _NEXT_SLOT),
    "ActivationRefusedUnhealthy": Words("the slot is marked as unhealthy", "Read the node's StartLog."),
    "StartdRehoming": Words("the node was moved to another access point", _AGAIN),
}
