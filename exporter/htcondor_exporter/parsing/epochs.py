"""HTCondor's epoch history to events. Of a job's ad, which holds its environment, only named attributes leave."""

import re
from collections.abc import Iterator

from htcondor_exporter.parsing.events import Event, Origin
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.job_events import EpochEnded
from htcondor_exporter.parsing.slow_transfers import slow_transfers

# Before 10.9 a banner had no type. The other types are a run's start and its plugins' results.
_BANNER = re.compile(
    r"\n\*\*\* (?:(?:EPOCH )?ClusterId=(\d{1,18}) ProcId=(\d{1,18}) RunInstanceId=(\d{1,9}) "
    r'Owner="([^"\n]{0,200})" CurrentTime=(\d{1,10}))?',
    re.ASCII,
)
_WHOLE = re.compile(r"-?\d{1,18}(?=\n| *\n|\.0)", re.ASCII)
_STARTED = re.compile(r"\nJobCurrentStartDate = ([1-9][0-9]{0,17})\n")
_CPUS = re.compile(r"\nCpusProvisioned = ([1-9][0-9]{0,17})\n")
_SLOT = re.compile(r'\nRemoteHost = "([^"\\\n]*)"\n')
_SITES = ("MachineAttrGLIDEIN_Site0", "MATCH_GLIDEIN_Site", "MachineAttrGLIDEIN_ResourceName0")
_ESCAPE = re.compile(r"\\(.)")


def _number(ad: str, key: str) -> int | None:
    """`key` is all that comes before the value, from the line break on."""
    at = ad.find(key)
    found = _WHOLE.match(ad, at + len(key)) if at >= 0 else None
    return int(found[0]) if found else None


def _text(ad: str, key: str) -> str:
    if (at := ad.find(key)) < 0:
        return ""
    value = ad[at + len(key) : ad.find("\n", at + 1)].strip()
    value = value[1:-1] if value.startswith('"') else value
    return _ESCAPE.sub(lambda found: " " if found[1] in "nrt" else found[1], value) if "\\" in value else value


def epochs(excerpt: Excerpt, skew: int, by_site: bool = False) -> Iterator[Event]:
    """`skew` puts the records' true times beside the other logs' local ones. `by_site`: see `EpochEnded`."""
    start = 0
    for banner in _BANNER.finditer(excerpt.text):
        if banner[1]:
            cluster, proc, instance, owner, at = banner.groups()
            origin = Origin(int(at) + skew, excerpt.kind, job=f"{int(cluster)}.{int(proc)}")
            ad = excerpt.text[start : banner.start() + 1]
            event = _succeeded(ad, origin, instance, owner, skew) or _ended(ad, origin, int(instance), owner, skew)
            if by_site:
                event.site, event.by_site = _site(ad), True
            if event.vacated or event.held or event.exit_code or event.signal:
                words = f"job {origin.job}: {event.reason or _exit_words(event)}"
                origin.line = excerpt.line(banner.start(), words=words)
            yield event
        elif excerpt.text.startswith(("INPUT ", "OUTPUT "), banner.end()):
            yield from slow_transfers(excerpt, start, banner.start(), skew)
        start = banner.end()


def _site(ad: str) -> str:
    return next(filter(None, (_text(ad, f"\n{name} = ") for name in _SITES)), "") if "GLIDEIN" in ad else ""


def _exit_words(event: EpochEnded) -> str:
    return "vacated" if event.vacated else f"signal {event.signal}" if event.signal else f"exit code {event.exit_code}"


def _succeeded(ad: str, origin: Origin, instance: str, owner: str, skew: int) -> EpochEnded | None:
    """The same as `_ended` at a third of the cost, for the usual ad of a good run."""
    if "\nExitCode = 0\n" not in ad or "\nExitBySignal = false\n" not in ad or "Vacate" in ad or "\nHoldReasonC" in ad:
        return None
    started = _STARTED.match(ad, ad.find("\nJobCurrentStartDate = "))
    cpus, slot = _CPUS.match(ad, ad.find("\nCpusProvisioned = ")), _SLOT.match(ad, ad.find("\nRemoteHost = "))
    if started and cpus and slot:
        return EpochEnded(origin, int(instance), owner, slot[1], int(started[1]) + skew, int(cpus[1]), 0, 0)
    return None


def _ended(ad: str, origin: Origin, instance: int, owner: str, skew: int) -> EpochEnded:
    started = _number(ad, "\nJobCurrentStartDate = ") or 0

    def of_this_run(key: str) -> int:
        """The ad keeps what earlier runs set."""
        at = _number(ad, key)
        return at + skew if at and at >= started else 0

    slot = _text(ad, "\nRemoteHost = ")
    cpus = _number(ad, "\nCpusProvisioned = ") or _number(ad, "\nRequestCpus = ") or 0
    saved = of_this_run("\nJobLastCheckpointTime = ")
    event = EpochEnded(origin, instance, owner, slot, started and started + skew, cpus, saved)
    # The schedd deletes the code at each start. Before 23.8 there was none, and only the time shows a vacate.
    if "Vacate" in ad:
        event.code = _number(ad, "\nVacateReasonCode = ")
        event.vacated = event.code is not None or of_this_run("\nLastVacateTime = ") > event.started
    if (code := _number(ad, "\nHoldReasonCode = ")) is not None:
        event.held, event.code, event.subcode = True, code, _number(ad, "\nHoldReasonSubCode = ")
        event.reason = _text(ad, "\nHoldReason = ")
    elif event.vacated:
        event.subcode, event.reason = _number(ad, "\nVacateReasonSubCode = "), _text(ad, "\nVacateReason = ")
    elif _text(ad, "\nExitBySignal = ").lower() == "true":
        event.signal = _number(ad, "\nExitSignal = ")
    else:
        event.exit_code = _number(ad, "\nExitCode = ")
    if event.exit_code != 0:
        event.executed = bool(of_this_run("\nJobCurrentStartExecutingDate = "))
        event.transferred = bool(of_this_run("\nJobCurrentStartTransferInputDate = "))
        event.site = _site(ad)
    return event
