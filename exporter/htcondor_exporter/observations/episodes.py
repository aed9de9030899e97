"""Cuts the minutes in which one thing happened into episodes, and says when each is over.

The result depends only on the minutes, not on the order in which logs were read or on when it is asked for. An
episode can stand in for its own minutes, so old ones are kept added up.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from htcondor_exporter.blame.causes import ENDPOINT, NODE
from htcondor_exporter.observations.activity import Activity, is_busy
from htcondor_exporter.observations.observation import COUNT, Observation, add_to

SHORTEST_PAUSE = 60  # Nothing counts as working again sooner than this after its last failure.
_SHORTEST_QUIET = 900
_PAUSES = 10  # What came often is over once it has stayed away for so many of its usual pauses.
_OFTEN = 5
_RELAPSE_SECONDS = 3600
SERVED_AFTER = "served_after"  # A fact of a server's episode: the failure after which its users began a good run.
_FLAPPING = 2  # From this relapse on, it must stay well for twice its longest pause.
_BURST_MINUTES = 10
_BURST_SECONDS = 60 * _BURST_MINUTES


class Patience(NamedTuple):
    """How long an episode stays open without a sign."""

    seconds: float = math.inf
    by_pace: bool = False  # Less for what came often.
    by_length: float = 0  # Up to so much more for what ends long runs, since it cannot come again any sooner.
    fades: bool = False  # A busy host has some all day, so a surge is over once it has fallen back.


# Sets an episode's `recovered`, if the logs show that before the given time.
Witness = Callable[[Observation, float], None]


def quiet_at(episode: Observation, patience: Patience) -> float:
    """When it is over if nothing more is seen."""
    wait = patience.seconds
    if patience.by_pace and episode.count >= _OFTEN:
        wait = min(wait, max(_SHORTEST_QUIET, _PAUSES * (episode.last - episode.first) // (episode.count - 1)))
    if patience.by_length:
        wait += min(patience.by_length, 2 * max([0, *episode.spans]))
    return episode.last + max(wait, _probation(episode))


def recovered_at(episode: Observation) -> float:
    return max(episode.recovered, episode.last + _probation(episode)) if episode.recovered else math.inf


def _probation(episode: Observation) -> int:
    return min(_RELAPSE_SECONDS, 2 * episode.longest_pause) if episode.relapses >= _FLAPPING else 0


def episodes(
    parts: Sequence[Observation], patience: Patience, activity: Activity, witness: Witness | None = None
) -> list[Observation]:
    """`parts` are in order of time, and are left as they are."""
    found: list[Observation] = []
    episode, hour, peak_minute = None, dict[str, float](), 0

    def look_ahead(episode: Observation, until: float) -> None:
        if peak_minute:
            episode.activity = activity.hour_to(peak_minute)
        if witness:
            witness(episode, until)

    for index, part in enumerate(parts):
        before = episode
        if episode and (part.first - episode.last > SHORTEST_PAUSE or episode.recovered):
            look_ahead(episode, part.first)
            if min(quiet_at(episode, patience), recovered_at(episode)) <= part.first:
                episode = None
            elif patience.seconds < math.inf and _ends_in_a_burst(episode, parts, index):
                episode = before = None
            elif witness and _is_straggler(episode, parts, index):
                continue
        if episode and patience.fades and _has_faded(episode, hour):
            look_ahead(episode, part.first)
            episode = before = None
        if episode is None:
            found.append(episode := _begin(part, before))
            hour, peak_minute = {}, 0
        episode.add(part)
        for minute, sums in part.last_hour or [(part.last // 60, {COUNT: part.count, **part.sums})]:
            if _add_minute(episode, hour, minute, sums):
                peak_minute = minute
    if episode:
        look_ahead(episode, math.inf)
    return found


def _begin(part: Observation, before: Observation | None) -> Observation:
    episode = Observation(part.kind, part.subject, part.first, part.last, peaks=dict(part.peaks))
    episode.activity, episode.relapses, episode.longest_pause = part.activity, part.relapses, part.longest_pause
    if before and (pause := part.first - before.last) <= _RELAPSE_SECONDS:
        episode.relapses, episode.longest_pause = before.relapses + 1, max(before.longest_pause, pause)
    return episode


def _add_minute(episode: Observation, hour: dict[str, float], minute: int, sums: dict[str, float]) -> bool:
    """`hour` is the sum of the episode's `last_hour`. Says whether its count is the highest so far."""
    recent, peaks = episode.last_hour, episode.peaks
    while recent and recent[0][0] <= minute - 60:
        add_to(hour, recent.pop(0)[1], -1)
    recent.append((minute, sums))
    add_to(hour, sums)
    highest = hour[COUNT] > peaks.get(COUNT, 0)
    for name in sums:
        if hour[name] > peaks.get(name, 0):
            peaks[name] = hour[name]
    return highest


def _ends_in_a_burst(episode: Observation, parts: Sequence[Observation], index: int) -> bool:
    """Whether it was only a stray error or two, some time before a real outage that begins at `index`."""
    start = parts[index].first
    pause = start - episode.last
    # A node's failures have been compared with other nodes' already, so fewer of them can be strays.
    if pause <= _BURST_SECONDS / 2 or episode.peaks[COUNT] >= (3 if episode.subject[:1] == (NODE,) else _OFTEN):
        return False
    untried = episode.subject[:1] == (ENDPOINT,) and episode.facts.get(SERVED_AFTER) != str(episode.last)
    if untried and episode.commonest("token") == parts[index].commonest("token"):
        return False  # The outage may have begun while few jobs asked for the server.
    return _burst(parts, index) * min(1, pause / _BURST_SECONDS) >= _PAUSES


def _is_straggler(episode: Observation, parts: Sequence[Observation], index: int) -> bool:
    """Whether it is a lone error of a busy host, long after an outage that it would only seem to prolong."""
    if episode.peaks[COUNT] < 2 * _PAUSES or not is_busy(episode.activity) or parts[index].last_hour:
        return False
    pace = (episode.last - episode.first) // (episode.count - 1)
    return parts[index].first - episode.last > max(_BURST_SECONDS / 2, _PAUSES * pace) and _burst(parts, index) < 3


def _has_faded(episode: Observation, hour: dict[str, float]) -> bool:
    return episode.peaks[COUNT] > max(2 * _PAUSES, 4 * hour[COUNT])


def _burst(parts: Sequence[Observation], index: int) -> int:
    until = parts[index].first + _BURST_SECONDS
    return sum(part.count for part in parts[index : index + _BURST_MINUTES] if part.first < until)


def together(found: Iterable[Observation], end: Callable[[Observation], float]) -> list[list[Observation]]:
    """Groups the episodes of which each begins before some earlier one has ended."""
    groups: list[list[Observation]] = []
    until = -math.inf
    for episode in sorted(found, key=lambda episode: (episode.first, episode.subject)):
        if episode.first > until:
            groups.append([])
        groups[-1].append(episode)
        until = max(until, end(episode))
    return groups
