"""Whether an episode of bad runs is more than a site of this size sees on any day."""

from htcondor_exporter.blame.causes import ACCESS_POINT, ENDPOINT, NODE, PLANNED, POLICY, USER, is_own_ending
from htcondor_exporter.observations.activity import LATER_RUNS, Activity, is_busy, runs_in, runs_in_day
from htcondor_exporter.observations.observation import COUNT, JOB, Observation

MIN_FAILURES, _MIN_EVICTIONS, _MIN_OF_A_USER = 3, 5, 10
_STRAY_SHARE = 0.002  # Of an hour's runs, that one server or one unexplained cause may break by chance.
_EVICTED_SHARE = 0.05  # Of an hour's runs, that a policy may evict by chance.
_USUAL_SHARE = 0.05  # Of the runs that it could have broken.
_LARGE_DAY = 500  # Runs. On a smaller host there is room to list even what is only chance.
_LATER_SECONDS, _MIN_LATER_RUNS = 3 * 3600, 100


def size_up(episode: Observation, activity: Activity) -> None:
    """At the start of its logs, or after a quiet day, a large host shows its size only in the hours that follow."""
    later = activity.runs_between(episode.first, episode.first + _LATER_SECONDS) if may_grow(episode) else 0
    if later >= _MIN_LATER_RUNS:
        episode.activity = episode.activity | {LATER_RUNS: _LARGE_DAY if later >= _LARGE_DAY else _MIN_LATER_RUNS}


def may_grow(episode: Observation, at: int = 0) -> bool:
    """Whether runs that end at this time can still show the host to be larger than it seemed."""
    return runs_in_day(episode.activity) < _LARGE_DAY and at < episode.first + _LATER_SECONDS


def may_be_chance(episode: Observation) -> bool:
    """Then it is no warning, and raises no alert. A failure of the access point itself is never chance."""
    (side, _, who), hour = episode.subject, episode.activity
    count, runs = episode.peaks.get(COUNT, episode.count), runs_in(hour)
    # A node is blamed for jobs' own exit codes only once a comparison has ruled chance out.
    if side == ACCESS_POINT or (side == NODE and is_own_ending(episode.commonest("token"))):
        return False
    # Networks drop transfers, and policies and drains evict jobs, at a site of any size.
    if 6 * episode.count < runs_in_day(hour):
        if side == ENDPOINT and episode.count < MIN_FAILURES:
            return True
        if side in (POLICY, PLANNED) and count < _MIN_EVICTIONS + _EVICTED_SHARE * runs:
            return not _cuts_off_the_same_jobs(episode)
    if not (is_busy(hour) or (side in (USER, PLANNED) and runs_in_day(hour) >= _LARGE_DAY)):
        return False
    usual = _USUAL_SHARE * int(episode.facts.get("good", 0))
    if side in (NODE, USER) and who:
        return episode.count < max(usual, MIN_FAILURES if side == NODE else _MIN_OF_A_USER)
    if side == ENDPOINT:  # An outage gives one error again and again, while strays are of every kind.
        count = min(count, max(episode.named("token").values(), default=count))
    return count < MIN_FAILURES + _STRAY_SHARE * runs or episode.count < usual


def is_background(episode: Observation) -> bool:
    """Then it is no incident at all, and only counts towards the rate of background failures."""
    return runs_in_day(episode.activity) >= _LARGE_DAY and may_be_chance(episode)


def _cuts_off_the_same_jobs(episode: Observation) -> bool:
    return episode.count >= _MIN_EVICTIONS * len(episode.named(JOB)) > 0
