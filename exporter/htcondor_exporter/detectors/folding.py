"""One incident, one finding: folds consequences under their causes, and puts the cause first."""

from htcondor_exporter.detectors import finding as words
from htcondor_exporter.detectors.finding import MAX_EVIDENCE, Finding
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import SEVERITIES

_BEFORE_SECONDS, _AFTER_SECONDS = 120, 180
_MAX_TOLD = 5
_BLAMES = ("bad_access_point", "bad_node", "bad_endpoint")
# Among findings of one severity, these say where a fault is. Most others say what it did.
_FIRST = (
    "master_died",
    "master_silent",
    "daemon_frozen",
    "crash_loop",
    "start_failed",
    "bad_config",
    "host_credential",
    *_BLAMES,
    "disk_full",
    "dag_failed",
    "transfer_plugin",
)
_LAST = "unknown_error"
# These only account for what is about the same daemon.
_OF_ONE_DAEMON = ("crash", "crash_loop", "daemon_down", "daemon_frozen", "fatal_error", "dag_failed", "peer_timeout")


def _causes(finding: Finding) -> tuple[str, ...]:
    return FAULTS[finding.kind].causes


def _accounts_for(cause: Finding, effect: Finding) -> bool:
    if cause.kind not in _causes(effect) or SEVERITIES.index(cause.severity) > SEVERITIES.index(effect.severity):
        return False
    if cause.kind in _OF_ONE_DAEMON and effect.daemon not in ("", cause.daemon):
        return False
    if not cause.first - _BEFORE_SECONDS <= effect.first <= effect.last <= cause.last + _AFTER_SECONDS:
        return False
    if cause.lasting or not cause.times:
        return True
    # Only the latest times are kept.
    times = [at for at in effect.times if cause.count <= len(cause.times) or at >= min(cause.times)]
    return len(words.near(times, cause.times, _BEFORE_SECONDS, _AFTER_SECONDS)) == len(times)


def _rank(finding: Finding) -> tuple[int, ...]:
    kinds = [finding.kind, *(kind for kind in finding.covers if kind in _BLAMES)]
    place = min((_FIRST.index(k) for k in kinds if k in _FIRST), default=len(_FIRST) + (finding.kind == _LAST))
    return SEVERITIES.index(finding.severity), place, -finding.lost_seconds, -finding.count


def fold(findings: list[Finding]) -> list[Finding]:
    """The findings that no other accounts for, the most serious first."""
    ranked = sorted(findings, key=_rank)
    cause_of: dict[int, Finding] = {}

    def root(finding: Finding) -> Finding:
        return root(cause_of[id(finding)]) if id(finding) in cause_of else finding

    for effect in filter(_causes, ranked):
        if cause := next((c for c in ranked if _accounts_for(c, effect) and root(c) is not effect), None):
            cause_of[id(effect)] = cause
    kept = [finding for finding in ranked if id(finding) not in cause_of]
    for cause in kept:
        if effects := [each for each in ranked if each is not cause and root(each) is cause]:
            _absorb(cause, effects)
    return sorted(kept, key=_rank)


def _in_a_sentence(title: str) -> str:
    """A name such as DAGMan keeps its capital."""
    return title if title[1:2].isupper() else title[:1].lower() + title[1:]


def _absorb(cause: Finding, effects: list[Finding]) -> None:
    def told(titles: list[str]) -> str:
        titles = list(dict.fromkeys(map(_in_a_sentence, titles)))
        more = f"; and {len(titles) - _MAX_TOLD} more" if len(titles) > _MAX_TOLD else ""
        return f" With it: {'; '.join(titles[:_MAX_TOLD])}{more}."

    title, summary = cause.public or (cause.title, cause.summary)
    cause.public = title, summary + told([each.public[0] if each.public else each.title for each in effects])
    cause.summary += told([each.title for each in effects])
    cause.covers = list(dict.fromkeys([*cause.covers, *(k for each in effects for k in (each.kind, *each.covers))]))
    lines = [*cause.evidence, *(line for each in effects for line in each.evidence[:1])]
    cause.evidence = list(dict.fromkeys(lines))[:MAX_EVIDENCE]
    cause.jobs = cause.jobs or next((each.jobs for each in effects if each.jobs), [])
    # Two findings can tell of the same runs, so their costs are not added.
    cause.lost_seconds = max(each.lost_seconds for each in (cause, *effects))
    cause.lost_bytes = max(each.lost_bytes for each in (cause, *effects))
