"""From the accounts of a run to its record. Pure: the same accounts give the same record, however they arrived."""

from operator import attrgetter

from htcondor_exporter.condor import codes
from htcondor_exporter.condor.holds import holds_by_codes, transfer_of
from htcondor_exporter.condor.names import SITE_PREFIX, is_address
from htcondor_exporter.records import record
from htcondor_exporter.records.record import EVICTION, EXCEPTION, FAILED, FINISHED, HOLD, REMOVED, SUCCEEDED, Run
from htcondor_exporter.records.windows import AFTERMATH, SAME_MOMENT
from htcondor_exporter.runs.accounts import UNTROUBLED, Account, Accounts, Cause, Trouble
from htcondor_exporter.runs.matching import is_cut, never_started

_UNTOLD = Account()
_MAX_EVIDENCE = 6
_DETAIL, _ENDPOINT = attrgetter("detail"), attrgetter("endpoint")
_Troubles = tuple[Trouble, Trouble, Trouble, Trouble]  # Of ShadowLog, SchedLog, the event log and the epoch history.


def verdict(job: str, told: Accounts) -> Run:
    shadow, schedd = told.shadow or _UNTOLD, told.schedd or _UNTOLD
    events, epoch = told.events or _UNTOLD, told.epoch_history or _UNTOLD
    # ShadowLog comes first, so that what it alone decides can be counted before the others have spoken.
    started = shadow.started or epoch.started or schedd.started or events.started or None
    host = shadow.host or epoch.host or schedd.host or events.host
    if epoch.host != host and epoch.host.startswith(SITE_PREFIX):
        host = epoch.host
    elif is_address(host):
        host = next((each for each in (epoch.host, schedd.host, events.host) if each and not is_address(each)), host)
    ended = shadow.ended or epoch.ended or events.ended or schedd.ended
    owner, cpus = epoch.owner or schedd.owner, epoch.cpus or events.cpus or None
    seconds = started and (ended - started if ended > started else 0)
    run = Run(job, ended, SUCCEEDED, owner, host, started, seconds, 0, cpus)
    run.status = shadow.status or schedd.status
    if shadow.exit_code == 0 and not (shadow.trouble or schedd.trouble or events.trouble or epoch.trouble):
        run.exit_code, run.executed = 0, True
        return run

    accounts = (shadow, epoch, events, schedd)
    whole, exited = None, _UNTOLD
    for each in accounts[::-1]:
        if each.ended and not is_cut(each):
            whole = each
        if each.exit_code is not None or each.signal is not None:
            exited = each
    run.ended = whole.ended if whole else min(each.ended for each in accounts if each.ended)
    run.seconds = max(0, run.ended - started) if whole and started else None
    troubles = (
        shadow.trouble or UNTROUBLED,
        schedd.trouble or UNTROUBLED,
        events.trouble or UNTROUBLED,
        epoch.trouble or UNTROUBLED,
    )
    run.retried = troubles[0].retried or troubles[2].retried
    run.outcome = _outcome(run, told, troubles, exited) if whole else EXCEPTION
    if run.outcome in (SUCCEEDED, FAILED, FINISHED):
        run.executed = True
    else:
        _add_cause(run, troubles)
        _add_cost(run, told, troubles)
        if _node_left(run) and (troubles[3].site or shadow.glidein or events.glidein or epoch.glidein):
            run.blame = record.GLIDEIN_ENDED
    if run.outcome in (SUCCEEDED, FAILED, HOLD):
        run.exit_code, run.signal = exited.exit_code, exited.signal
    run.discarded_bytes, run.acl_errors = troubles[0].discarded, troubles[0].acl_errors
    if run.outcome not in (SUCCEEDED, FINISHED):
        lines = [*troubles[0].lines, *troubles[2].lines[-2:], *troubles[1].lines, *troubles[3].lines[-1:]]
        run.evidence = tuple(lines[:_MAX_EVIDENCE])
    return run


def _node_left(run: Run) -> bool:
    """Whether the startd shut down or was lost. One that answers "job not found" is still there."""
    if run.code == codes.RECONNECT_FAILED:
        return "Job not found" not in run.detail
    return run.code == codes.STARTD_SHUTDOWN or run.detail.startswith("Startd was shutdown")


def hold_expected(told: Accounts) -> bool:
    """Whether what is known so far is what HTCondor holds a job for."""
    shadow = (told.shadow and told.shadow.trouble) or UNTROUBLED
    for account in (told.epoch_history, told.events):
        vacate = account and account.trouble and account.trouble.vacate
        if vacate and vacate.code is not None and vacate.code != codes.CLAIM_DEACTIVATED:
            return holds_by_codes(vacate.code, vacate.subcode)
    return bool(shadow.transfer and shadow.final and shadow.error and holds_by_codes(12, shadow.error.subcode))


def _outcome(run: Run, told: Accounts, troubles: _Troubles, exited: Account) -> str:
    shadow, schedd, events, epoch = troubles
    status = run.status
    if status in codes.SHADOW_BROKE:
        return EXCEPTION
    if status not in codes.SHADOW_FINISHED:
        if status in codes.SHADOW_HELD or shadow.held or schedd.held or epoch.held or _held_unseen(run, told, events):
            return HOLD
        if status in codes.SHADOW_REMOVED or any(
            each.vacate and each.vacate.code == codes.JOB_REMOVED for each in (epoch, events)
        ):
            return REMOVED
        if any(never_started(each) for each in (told.shadow, told.schedd, told.epoch_history) if each):
            return record.NOT_STARTED
        if events.broke:
            return EXCEPTION
        if not status and told.events and events.removed and events.removed - told.events.ended <= AFTERMATH:
            return REMOVED
        witnesses = () if told.shadow and run.status else (told.events, told.epoch_history)
        by_itself = run.retried or any(each and each.status == "100" for each in witnesses)
        if not by_itself:
            return EXCEPTION if status and status not in codes.SHADOW_REQUEUED else EVICTION
        run.retried = run.retried or bool(status)
    if exited.exit_code == 0:
        return SUCCEEDED
    return FAILED if exited is not _UNTOLD or run.retried or status == "103" else FINISHED


def _held_unseen(run: Run, told: Accounts, events: Trouble) -> bool:
    """The schedd has the last word on a hold. Without it, the event log's has to be told from one of the idle job."""
    if told.schedd and run.status != "102":
        return False
    if told.events and events.held:
        code = events.hold.code if events.hold else None
        return events.held - told.events.ended <= AFTERMATH or code in codes.RUN_ONLY_HOLDS or run.status == "102"
    return not told.schedd and not told.events and run.status != "102" and hold_expected(told)


def _add_cause(run: Run, troubles: _Troubles) -> None:
    shadow, schedd, events, epoch = troubles
    vacates = [epoch.vacate, events.vacate, shadow.vacate]
    errors = [events.error, shadow.error, schedd.error]
    if run.outcome == HOLD:
        fatal = [each for each in vacates if each and holds_by_codes(each.code, each.subcode)]
        causes = [events.hold, shadow.hold, epoch.hold, *fatal, schedd.hold, shadow.error, *errors]
    elif run.outcome == REMOVED:
        causes = [events.error, events.removal, shadow.removal, epoch.vacate, events.vacate]
    else:
        causes = [*vacates, *errors]
    known = list(filter(None, causes))
    cause = next((each for each in known if each.code is not None), Cause())
    if cause is shadow.error and run.outcome != HOLD:
        cause = Cause(detail=cause.detail, endpoint=cause.endpoint)  # Its code is the one that a hold would have had.
    if run.outcome == REMOVED:
        cause = Cause(codes.JOB_REMOVED, 0, fault=next((each.fault for each in known if each.code), ""))
    elif cause.code is None and run.status == "116":
        cause = Cause.of(codes.RECONNECT_FAILED, 0, "")
    run.code, run.subcode, run.reason = cause.code, cause.subcode, codes.name_of(cause.code)
    run.fault = cause.fault or next(
        (each.fault for each in known if each.fault not in ("", codes.UNKNOWN)), codes.UNKNOWN
    )
    # A bare "Claim deactivated" says less than any error.
    telling = [*filter(None, errors), *known] if cause.code == codes.CLAIM_DEACTIVATED else [cause, *known]
    run.detail = next(filter(None, map(_DETAIL, telling)), "")
    run.transfer = shadow.transfer if shadow.transfer != codes.UNKNOWN else ""
    run.transfer = transfer_of(cause.code, run.detail) or run.transfer
    if run.transfer or not cause.code:
        run.endpoint = next(filter(None, map(_ENDPOINT, (cause, *known))), "")


def _add_cost(run: Run, told: Accounts, troubles: _Troubles) -> None:
    shadow, _, events, epoch = troubles
    if run.outcome == record.NOT_STARTED or run.transfer == "input" or run.code in codes.SET_UP_CODES:
        run.executed = False
    elif told.events and told.events.started:
        run.executed = True
    elif told.epoch_history:
        run.executed = epoch.executed
    elif told.events and run.started and events.error:
        run.executed = False
    saved = _checkpoint(run, told)
    if run.outcome == record.NOT_STARTED or run.status == "101" or events.checkpointed:
        run.lost_seconds = 0
    elif run.seconds is None or not saved or run.outcome == REMOVED:  # A removed job's checkpoints go with it.
        run.lost_seconds = run.seconds
    else:
        run.lost_seconds = min(run.seconds, max(0, run.ended - saved))
    if run.outcome == EVICTION and run.started and run.executed is not False:
        came_back = saved or events.sent or run.status == "101" or events.checkpointed
        came_back = came_back or (told.shadow is not None and told.shadow.transfers > 1)
        transferred = (each.transferred for each in (epoch, shadow, events) if each.transferred is not None)
        run.output_lost = not came_back and next(transferred, False)


def _checkpoint(run: Run, told: Accounts) -> int:
    """When the job last saved its work, or 0."""
    if told.shadow and told.shadow.started and told.shadow.transfers < 2:
        return 0
    if told.epoch_history:
        return told.epoch_history.saved
    account = told.shadow or told.events
    if account is None or account.transfers < 2 or run.transfer == "input":
        return 0
    # A single transfer as the run ends is its output, from which nothing says that it can go on.
    return account.saved if account.transfers > 2 or account.ended - account.saved > SAME_MOMENT else 0
