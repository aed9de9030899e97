"""Which error lines are only what this host logs on any day."""

from htcondor_exporter.detectors.situation import Situation, peak
from htcondor_exporter.observations.activity import RUNS
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.trackers.errors import OF_ANY_PEER, PEERS, SETTLED
from htcondor_exporter.trackers.usual import Standing

# A busy access point meets these now and then, though they are not about its peers.
_OF_A_BUSY_HOST = ("job_queue_update", "shared_port_busy", "slow_dns", "user_log", "hung_child", "transfer_plugin")
_BUSY_RUNS = 100  # In an hour.
_FEW, _FEW_SHARE = 3, 0.002  # So many lines in an hour, and this share of the runs, need no history to be strays.
_USUAL_SHARE = 0.1
_MANY_PEERS = 10
_PER_PEER = 3  # In an hour. A peer that is shut out tries again every few minutes.


def is_stray(situation: Situation, error: Observation) -> bool:
    """Of a known error. On a small, quiet pool none is, however steadily it comes."""
    kind, _, variant = (*error.subject, "")[:3]
    of_any_peer = (kind, variant) in OF_ANY_PEER
    if (of_any_peer or kind in _OF_A_BUSY_HOST) and is_rare(situation, error):
        return True
    if not (of_any_peer and is_usual(error)):
        return False
    runs, peers = _runs(situation, error), max(len(error.named()), int(error.facts.get(PEERS, 0)))
    if runs >= _BUSY_RUNS and peak(error) <= _USUAL_SHARE * runs:
        return True
    return peers >= _MANY_PEERS and peak(error) <= _PER_PEER * peers


def is_rare(situation: Situation, error: Observation) -> bool:
    """Beside the runs of a busy access point."""
    runs = _runs(situation, error)
    return runs >= _BUSY_RUNS and peak(error) < _FEW + _FEW_SHARE * runs


def _runs(situation: Situation, error: Observation) -> float:
    """In an hour, around its latest line. The runs of the hours long before that may be forgotten."""
    activity, minute = situation.observations.activity, error.last // 60
    return max(activity.hour_to(minute + later).get(RUNS, 0) for later in (-30, 0, 60))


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
