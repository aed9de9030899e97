"""An incident, as it is stored and as every command and page reads it. Field names are part of the state's format."""

from typing import NamedTuple

from msgspec import Struct

from htcondor_exporter.faults.fault import SEVERITIES, Severity
from htcondor_exporter.parsing.events import Line

OPEN, OVER = "open", "over"
RECOVERED, QUIET, SUPERSEDED, UNKNOWN = "recovered", "quiet", "superseded", "unknown"
SITE, USER, POLICY = "site", "user", "policy"
MAX_EVIDENCE = 12


class Culprit(NamedTuple):
    kind: str  # user, execute_host or endpoint
    name: str
    count: int  # type: ignore[assignment]


class Measure(Struct, omit_defaults=True):
    """How much of one kind of fault an incident is. It decides that fault's alert."""

    kind: str
    amount: float  # In its busiest hour, or the seconds that it has lasted.
    labels: dict[str, str] = {}
    share: float = 1
    waits: bool = False  # The verdict is given at once, and the alert waits for the threshold.


class Incident(Struct, omit_defaults=True, kw_only=True):
    """Its words are marked with `phrases.private` where they name a user or quote a log."""

    id: str = ""
    kind: str
    subject: str  # With `began`, it makes the id. A later incident of the same subject is a relapse.
    severity: Severity  # The highest that it reached.
    fault: str = SITE  # Whose it is to fix: SITE, USER, POLICY or UNKNOWN.
    title: str
    summary: str  # What the logs show.
    likely: str = ""  # What they only suggest.
    advice: str = ""  # Once it is over, only what is still to be done.
    why: str = ""  # The short name of its cause, from a bounded set.
    about: str = ""  # The other host that is at fault, if there is one.

    began: int
    last: int  # Its latest sign.
    ended: int = 0
    end_reason: str = ""
    times: list[int] = []  # Some of the times that it happened.
    lasting: bool = False  # It went on all the while, rather than happening at `times`.

    host: str = ""  # Where it was seen. Only a command that reads several hosts' logs sets it.
    daemon: str = ""
    execute_host: str = ""
    user: str = ""
    endpoint: str = ""
    culprits: list[Culprit] = []

    count: int = 1  # Crashes, lines or runs.
    of_runs: bool = False
    jobs: list[str] = []  # The first few that it hit. `History.jobs_of` gives them all.
    job_count: int = 0
    lost_seconds: int = 0
    lost_core_seconds: int = 0
    lost_bytes: int = 0
    evidence: list[Line] = []

    covers: list[str] = []  # The other kinds of fault that it is a case of.
    measures: list[Measure] = []
    alert: str = ""
    caused_by: str = ""
    previous: str = ""
    # Later lines showed it to be part of `caused_by`, or no fault. It is in no list, but links to it still work.
    withdrawn: bool = False

    @property
    def state(self) -> str:
        return OVER if self.end_reason else OPEN

    @property
    def rank(self) -> tuple[float | str, ...]:
        """The site's faults come first, the open ones leading, and then users' own mistakes. In each list, the most
        serious and costly come first."""
        group = 2 if self.fault == USER else bool(self.end_reason)
        harm = self.job_count + self.lost_core_seconds / 3600
        return group, SEVERITIES.index(self.severity), -harm, -self.count, -self.began, self.id
