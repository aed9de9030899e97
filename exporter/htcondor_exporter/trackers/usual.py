"""How often each error usually comes on this host, learnt from the times of its own lines and from nothing else."""

import enum
import zlib
from statistics import median_high

from msgspec import Struct

HOUR, DAY = 3600, 86400
WINDOW_MINUTES = 10
_HISTORY_HOURS = 96
_MAX_ERRORS = 300
_MAX_PEERS = 40
_STEADY_SHARE = 2 / 3  # Of the two-hour periods since it first came. Otherwise it must have come on:
_STEADY_DAYS = 3
_SURGE_FACTOR, _SURGE_EXTRA = 4, 8  # Times its usual busiest window, and so many lines more.
_FROM_THE_START_SECONDS = 900


class Standing(enum.StrEnum):
    """What one line is, beside the earlier lines of the same error. The values are stored."""

    NEW = "new"  # The log ran for a time without this error.
    EARLY = "early"  # The log has had it from its first lines, but is too short to show a usual rate.
    USUAL = "usual"
    SURGE = "surge"


class Hour(Struct, array_like=True):
    lines: int = 0  # Those of a surge are left out.
    peak: int = 0  # In its busiest window.


class Usual(Struct, omit_defaults=True):
    """The history of one error."""

    first: int
    hours: dict[int, Hour] = {}
    minutes: dict[int, int] = {}  # The lines in each minute of the latest window.
    peers: list[int] = []  # Digests of the first few that it named.
    standing: Standing = Standing.EARLY  # Of its latest line.
    surge: tuple[int, int] = (0, 0)  # The first and last line of the latest one.
    hour: int = 0  # The rest was worked out for this hour, from earlier ones.
    is_new: bool = False
    peak: int = 0  # That of its median hour, or 0 until it has a usual rate.
    per_hour: float = 0

    @property
    def limit(self) -> int:
        """More lines than this in a window are a surge."""
        return _SURGE_FACTOR * self.peak + _SURGE_EXTRA

    def add(self, at: int, log_began: int, wait: int) -> Standing:
        """An error that the log has had from its start is usual after `wait` seconds. A new one takes a day."""
        if at // HOUR != self.hour:
            self._learn(at, log_began, wait)
        minute, minutes = at // 60, self.minutes
        if minute not in minutes:
            self.minutes = minutes = {m: lines for m, lines in minutes.items() if 0 < minute - m < WINDOW_MINUTES}
        minutes[minute] = minutes.get(minute, 0) + 1
        window, hour = sum(minutes.values()), self.hours[self.hour]
        if not self.peak:
            self.standing = Standing.NEW if self.is_new else Standing.EARLY
        # A surge ends when its pace drops, not when its last lines leave the window.
        elif window > self.limit and minutes[minute] + minutes.get(minute - 1, 0) >= self.limit / WINDOW_MINUTES:
            self.standing = Standing.SURGE
            self.surge = (self.surge[0] if 0 <= at - self.surge[1] <= HOUR else at), at
        else:
            self.standing = Standing.USUAL
        # An outage teaches nothing, until it has lasted for a day.
        surging = bool(self.peak) and 0 <= at - self.surge[1] < 60 * WINDOW_MINUTES and at - self.surge[0] < DAY
        hour.lines += not (surging and self.standing is Standing.SURGE)
        hour.peak = max(hour.peak, self.peak if surging else window)
        return self.standing

    def met(self, peer: str) -> None:
        if len(self.peers) < _MAX_PEERS and (digest := zlib.crc32(peer.encode(errors="replace"))) not in self.peers:
            self.peers.append(digest)

    def _learn(self, at: int, log_began: int, wait: int) -> None:
        self.hour = now = at // HOUR
        # Each starter's log is read from its own start, so later hours may be known already.
        self.hours = {hour: seen for hour, seen in self.hours.items() if abs(now - hour) <= _HISTORY_HOURS}
        earlier = {hour: seen for hour, seen in self.hours.items() if hour < now}
        self.first = min(self.first, at) if earlier or now in self.hours else at
        self.hours.setdefault(now, Hour())
        lines, age = sum(seen.lines for seen in earlier.values()), now * HOUR - self.first
        pause = min(age, _HISTORY_HOURS * HOUR) / lines if lines else 0
        self.is_new = bool(log_began) and self.first - log_began > _FROM_THE_START_SECONDS + min(3 * pause, 3 * HOUR)
        hours = now - min(earlier, default=now)
        days = {(now - hour + 12) // 24 for hour in earlier}
        steady = (
            len({(now - hour + 1) // 2 for hour in earlier}) >= _STEADY_SHARE * ((hours + 1) // 2)
            or len(days) >= _STEADY_DAYS
        )
        known = bool(earlier) and steady and age >= (DAY if self.is_new else wait)
        self.peak = median_high(seen.peak for seen in earlier.values()) if known else 0
        self.per_hour = round(lines / hours, 2) if known else 0


def history_of(errors: dict[str, Usual], key: str, at: int) -> Usual:
    """When there are too many, those with the shortest history go, so that a flood of one-offs leaves the rest."""
    if (usual := errors.get(key)) is None:
        if len(errors) >= _MAX_ERRORS:
            stale = at // HOUR - _HISTORY_HOURS
            ranked = sorted(errors, key=lambda key: (errors[key].hour >= stale, len(errors[key].hours)))
            for each in ranked[: _MAX_ERRORS // 5]:
                del errors[each]
        usual = errors[key] = Usual(at)
    return usual
