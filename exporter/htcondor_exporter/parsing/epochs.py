"""HTCondor's epoch history to events. Of a job's ad, which holds its environment, only named attributes leave."""

import re
from collections.abc import Iterator

from htcondor_exporter.parsing.events import Event, Origin
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.job_events import EpochEnded

# Before 10.9 a banner had no type. The other types are a run's start and its plugins' results.
_BANNER = re.compile(
    r"\n\*\*\* (?:(?:EPOCH )?ClusterId=(\d{1,18}) ProcId=(\d{1,18}) RunInstanceId=(\d{1,9}) "
    r'Owner="([^"\n]{0,200})" CurrentTime=(\d{1,10}))?',
    re.ASCII,
)
_WHOLE = re.compile(r"-?\d{1,18}(?=\n| *\n|\.0)", re.ASCII)
_SITES = ("MachineAttrGLIDEIN_Site0", "MATCH_GLIDEIN_Site", "MachineAttrGLIDEIN_ResourceName0")
_ESCAPE = re.compile(r"\\(.)")


class _Ad:
    def __init__(self, text: str, start: int, end: int) -> None:
        self._text, self._start, self._end = text, start, end

    def _value(self, name: str) -> int:
        found = self._text.find(f"\n{name} = ", self._start, self._end)
        return found + len(name) + 4 if found >= 0 else 0

    def number(self, name: str) -> int | None:
        found = _WHOLE.match(self._text, at) if (at := self._value(name)) else None
        return int(found[0]) if found else None

    def text(self, name: str) -> str:
        value = self._text[at : self._text.find("\n", at)].strip() if (at := self._value(name)) else ""
        value = value[1:-1] if value.startswith('"') else value
        return _ESCAPE.sub(lambda found: " " if found[1] in "nrt" else found[1], value) if "\\" in value else value


def epochs(excerpt: Excerpt, skew: int) -> Iterator[Event]:
    """`skew` puts the records' true times beside the other logs' local ones."""
    start = 0
    for banner in _BANNER.finditer(excerpt.text):
        if banner[1]:
            cluster, proc, instance, owner, at = banner.groups()
            origin = Origin(int(at) + skew, excerpt.kind, job=f"{int(cluster)}.{int(proc)}")
            event = _ended(_Ad(excerpt.text, start, banner.start()), origin, int(instance), owner, skew)
            if event.vacated or event.held or event.exit_code or event.signal:
                words = f"job {origin.job}: {event.reason or _exit_words(event)}"
                origin.line = excerpt.line(banner.start(), words=words)
            yield event
        start = banner.end()


def _exit_words(event: EpochEnded) -> str:
    return "vacated" if event.vacated else f"signal {event.signal}" if event.signal else f"exit code {event.exit_code}"


def _ended(ad: _Ad, origin: Origin, instance: int, owner: str, skew: int) -> EpochEnded:
    started = ad.number("JobCurrentStartDate") or 0

    def of_this_run(name: str) -> int:
        """The ad keeps what earlier runs set."""
        at = ad.number(name) or 0
        return at + skew if at >= started and at else 0

    event = EpochEnded(
        origin,
        instance,
        owner,
        ad.text("RemoteHost"),
        started and started + skew,
        ad.number("CpusProvisioned") or ad.number("RequestCpus") or 0,
        executed=bool(of_this_run("JobCurrentStartExecutingDate")),
        checkpointed=of_this_run("JobLastCheckpointTime"),
        transferred=bool(of_this_run("JobCurrentStartTransferInputDate")),
    )
    # The schedd deletes the code at each start. Before 23.8 there was none, and only the time shows a vacate.
    event.code = ad.number("VacateReasonCode")
    event.vacated = event.code is not None or of_this_run("LastVacateTime") > event.started
    if (code := ad.number("HoldReasonCode")) is not None:
        event.held, event.code, event.subcode = True, code, ad.number("HoldReasonSubCode")
        event.reason = ad.text("HoldReason")
    elif event.vacated:
        event.subcode, event.reason = ad.number("VacateReasonSubCode"), ad.text("VacateReason")
    elif ad.text("ExitBySignal").lower() == "true":
        event.signal = ad.number("ExitSignal")
    else:
        event.exit_code = ad.number("ExitCode")
    if event.exit_code != 0:
        event.site = next(filter(None, map(ad.text, _SITES)), "")
    return event
