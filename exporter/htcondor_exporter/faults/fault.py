"""The form of a fault's file. docs/faults.md describes each key for the people who write one."""

import math
import re
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

Severity = Literal["critical", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("critical", "warning", "info")
CRITICAL, WARNING, INFO = SEVERITIES
ANY_LOG, DAEMON_LOGS = "any", "daemons"  # Every daemon's log; only those of the master and its children.
_RESERVED_LABELS = ("job", "instance", "alertname", "alertstate", "severity", "alert", "why", "about")
_Amount = Annotated[float, Meta(ge=0)]


class _Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Message(_Part, frozen=True):
    log: str | tuple[str, ...]
    pattern: str
    sample: str
    variant: str = ""
    prefix: str = ""  # Goes before the text of the group `about`.
    repeats: bool = False  # It often repeats the line before it, and then does not count again.
    fallback: bool = False  # It is tried after every other fault's messages.

    @property
    def logs(self) -> tuple[str, ...]:
        return (self.log,) if isinstance(self.log, str) else self.log


class Variant(_Part, frozen=True):
    """A case of a fault that needs other words."""

    title: str
    advice: str
    severity: Severity | None = None


class PerHour(_Part, frozen=True):
    """How often it must happen in one hour to be an incident at all, to be a warning, and to alert."""

    info: _Amount = 1
    warning: _Amount = 0  # By default, the same as `alert`.
    alert: _Amount = 0  # By default, the same as `warning`.


class Silence(_Part, frozen=True):
    """Tickets on every host of the pool that an alert explains."""

    faults: tuple[str, ...]
    daemon: str = ""  # Only when the alert is about this daemon.


class Alert(_Part, frozen=True):
    name: str
    severity: Severity = "warning"
    labels: tuple[str, ...] = ()  # Beside the target's and those of `by`.
    wait: str = field(default="", name="for")
    for_is_threshold: bool = False  # Its verdict comes at once, and Prometheus waits for the fault's `seconds`.
    sticky: tuple[str, ...] = ()  # Labels that only describe it. They keep their first values while it fires.
    pooled: bool = False  # One alert for the whole pool, from the series of all its hosts.
    on_node: bool = False  # It says why this node fails jobs, so it gets the node's name as `execute_host`.
    for_users: bool = False  # It is about a user's own mistake, and stays out of the operators' queue.

    # The notification. These are Jinja templates of the labels, `host`, and the measure as `count`, `times`,
    # `duration` or `bytes`.
    description: str = ""  # By default, the host, the title and the measure.
    about: str = ""  # A sentence for when the exporter names a host at fault, as `about`.
    step: str = ""  # What to do first. By default, the first sentence of the advice.
    # Which causes it puts in words: those of a daemon's death, of a blind spot, or of a run blamed on this side.
    words_for: Literal["", "daemon", "blind_spot", "run", "execute_host", "user", "endpoint", "access_point"] = ""
    words_only: str = ""  # A pattern of the causes that are likely, to keep the rule short.
    when: str = ""  # For the runbook, a template of `threshold`, `duration`, `bytes` and `share`.

    # Beside `causes`, what silences it and what it silences.
    silenced_by: tuple[str, ...] = ()  # Faults whose alerts say the same, although it does not follow from them.
    daemons: tuple[str, ...] = ()  # If it has no daemon label, the daemons whose faults can silence it.
    silences_in_pool: tuple[Silence, ...] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,79}", self.name):
            raise ValueError(f"name {self.name!r} must be letters and digits, such as SiteCvmfsStale")
        if self.wait:
            seconds_in(self.wait)


class Fault(_Part, frozen=True):
    summary: str  # One sentence with no names or numbers in it.
    advice: str  # A Jinja template, as are `title` and `diagnosis`.
    kind: str = ""  # The name of its file.
    area: Literal["daemons", "jobs", "exporter", "hosts", "site"] = "daemons"
    title: str = ""
    meaning: str = ""  # What the logs show when it happens.
    impact: str = ""
    diagnosis: tuple[str, ...] = ()  # Commands that only look.
    messages: tuple[Message, ...] = ()
    by: tuple[str, ...] = ()  # Groups of the patterns. Each value gets an incident of its own, and labels the alert.
    noun: str = "peer"  # What the group `about` names.
    variants: dict[str, Variant] = {}
    peer: str = ""  # The daemon that could not be reached, or "any" if it is about no one daemon.
    usual_at_stops: bool = False  # No fault while HTCondor or the peer is stopped on purpose.
    usual_at_restarts: bool = False  # It comes for a moment whenever the peer's host restarts.
    level: Severity | None = field(default=None, name="severity")  # By default, the alert's.
    # One of these three gives its threshold.
    per_hour: PerHour = PerHour()
    seconds: _Amount = 0
    count: _Amount = field(default=0, name="threshold")
    share: Annotated[float, Meta(ge=0, le=1)] = 0  # Of all runs, or of all run time, that it must also reach.
    quiet: Annotated[int, Meta(ge=60, le=7 * 86400)] = 3600  # It is over after at most so many seconds without a sign.
    causes: tuple[str, ...] = ()  # The kinds of fault that it follows from.
    stops_daemons: bool = False  # A daemon can die of it, and the alert of that death then quotes its summary.
    alert: Alert | None = None

    def __post_init__(self) -> None:
        for label in self.labels:
            if label in _RESERVED_LABELS or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", label):
                taken = ", ".join(_RESERVED_LABELS)
                raise ValueError(f"{label!r} cannot be a label; use letters, digits and _. These are reserved: {taken}")
        if not math.isfinite(self.threshold + self.per_hour.info + self.per_hour.warning):
            raise ValueError("a threshold must be a finite number")

    @property
    def severity(self) -> Severity:
        """The highest that it can have."""
        return self.level or (self.alert.severity if self.alert else WARNING)

    @property
    def threshold(self) -> float:
        """What its measure must reach for the alert."""
        return self.seconds or self.count or self.per_hour.alert or self.per_hour.warning or self.per_hour.info or 1

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*(self.alert.labels if self.alert else ()), *self.by)))

    def severity_of(self, amount: float) -> Severity:
        """Of an incident whose measure is so large."""
        if amount >= self.threshold or self.severity == INFO:
            return self.severity
        warning = self.per_hour.warning or (0 if self.severity == CRITICAL else self.threshold)
        return WARNING if amount >= warning else INFO


def worst(*severities: Severity) -> Severity:
    return min((INFO, *severities), key=SEVERITIES.index)


def seconds_in(span: str) -> int:
    """Of a span as Prometheus writes it, such as 10m."""
    if not (found := re.fullmatch(r"([0-9]{1,5})([smhd])", span)):
        raise ValueError(f"for {span!r} must be a number and one of s, m, h, d, such as 10m")
    return int(found[1]) * {"s": 1, "m": 60, "h": 3600, "d": 86400}[found[2]]
