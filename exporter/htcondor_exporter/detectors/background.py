"""Which error lines are only what this host logs on any day."""

from collections.abc import Iterable

from htcondor_exporter.condor.lognames import SHADOW
from htcondor_exporter.detectors.situation import Situation, peak
from htcondor_exporter.observations.activity import RUNS, is_busy, runs_in, runs_in_day
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.trackers.errors import OF_A_BUSY_HOST, OF_ANY_PEER, PEERS, SETTLED
from htcondor_exporter.trackers.usual import Standing

_FEW, _FEW_SHARE = 3, 0.002  # So many lines in an hour, and this share of the runs, need no history to be strays.
_PEERS_SHARE, _OWN_SHARE = 0.1, 0.02  # The same for an error at its usual rate, by whom it is about.
_MANY_PEERS = 10
_PER_PEER = 3  # In an hour. A peer that is shut out tries again every few minutes.


def is_stray(situation: Situation, error: Observation) -> bool:
    """Of a known error or a fatal one. On a small, quiet pool none is, however steadily it comes."""
    kind, _, variant = (*error.subject, "")[:3]
    of_any_peer = variant in OF_ANY_PEER.get(kind, ())
    # A fatal error's subject starts with its daemon. A shadow's ends one run, which is also judged with the others.
    if not (of_any_peer or kind in (*OF_A_BUSY_HOST, "transfer_plugin", SHADOW)):
        return False
    runs = _runs(situation, error)
    share = _FEW_SHARE if not is_usual(error) else _PEERS_SHARE if of_any_peer else _OWN_SHARE
    if is_busy({RUNS: runs}) and peak(error) < _FEW + share * runs:
        return True
    peers = max(len(error.named()), int(error.facts.get(PEERS, 0)))
    return of_any_peer and is_usual(error) and peers >= _MANY_PEERS and peak(error) <= _PER_PEER * peers


def highest(group: Iterable[Observation]) -> float:
    """The lines in the busiest hour. Daemons add up. One daemon's episodes follow each other, so they do not."""
    peaks: dict[tuple[str, ...], float] = {}
    for error in group:
        peaks[error.subject] = max(peak(error), peaks.get(error.subject, 0))
    return sum(peaks.values())


def _runs(situation: Situation, error: Observation) -> float:
    """In an hour around its latest line, or in an average hour of the day before, so that a quiet night is no news."""
    hours = [situation.observations.activity.hour_to(error.last // 60 + later) for later in (0, 60)]
    return max(*map(runs_in, hours), runs_in_day(hours[0]) / 24)


def is_usual(error: Observation) -> bool:
    """It came at its usual rate, or it is how that rate was learnt from the start of the log."""
    facts = error.facts
    if Standing.USUAL in facts:
        return True
    learnt_from = SETTLED in facts and Standing.NEW not in facts and Standing.SURGE not in facts
    return learnt_from and peak(error) <= 2 * int(facts[SETTLED])


def became_usual(error: Observation) -> bool:
    """It was new, and has gone on for so long that its later lines are the background."""
    return SETTLED in error.facts and Standing.SURGE not in error.facts
