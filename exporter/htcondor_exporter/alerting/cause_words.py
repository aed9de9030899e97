"""The causes that a notification can put in plain words, by the short names that labels carry."""

import contextlib
import re

from htcondor_exporter.blame import causes, wording
from htcondor_exporter.blame.code_words import CODE_WORDS
from htcondor_exporter.condor import codes
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import Alert

_DEATHS = {
    "EXCEPT": "it stopped at a fatal error, which the last ERROR line of its log names",
    "DPRINTF_ERROR": "it could not write its log",
    "NOT_RESPONDING": "it hung, and the master killed it",
    "SIGKILL": "it was killed outright, most often for lack of memory",
    "SIGSEGV": "an invalid memory access (SIGSEGV)",
    "ACCESS_VIOLATION": "an invalid memory access",
    "SIGABRT": "it aborted itself (SIGABRT)",
}
_BLIND_SPOTS = {
    "absent": "the log is not there, although its daemon runs",
    "header": "its lines do not begin with a time in a known form",
    "config": "condor_config_val could not say where HTCondor's logs are",
    "zone": "the logs are written in another time zone than the exporter assumes",
    "pattern": "one of the site's own patterns was too slow, and is switched off",
}
_HTTP = [f"http_{status}" for status in (401, 403, 404, 429, 500, 502, 503, 504, 507)]
_EXITS_AT_SIGNALS = [f"exit_{128 + signal}" for signal in (4, 6, 9, 11)]
_OBSOLETE = re.compile(r"Globus|Glexec|Privsep|EC2")


def of(alert: Alert, faults: Faults) -> dict[str, str]:
    if not alert.words_for:
        return {}
    if alert.words_for == "blind_spot":
        return _BLIND_SPOTS
    if alert.words_for == "daemon":
        return {kind: _clause(fault.summary) for kind, fault in faults.items() if fault.stops_daemons} | _DEATHS
    tokens = dict.fromkeys((*wording._CAUSES, *wording._DISKS, *_HTTP, *_EXITS_AT_SIGNALS, *_codes_of_faults()))
    likely = (token for token in tokens if re.fullmatch(alert.words_only or ".*", token))
    found = {token: wording.words_of(token, alert.words_for).why for token in likely}
    if alert.words_for == "run":  # The side is not known, so a disk can be on either host.
        for token in found.keys() & wording._DISKS:
            found[token] = found[token].replace(" on the execute node", "").replace("the execute node", "a host")
    return {token: why for token, why in found.items() if why}


def of_token(token: str, side: str, faults: Faults) -> str:
    """For one incident. `side` is who is blamed for its runs, or "daemon" if it is not about runs."""
    words = _clause(faults[token].summary) if token in faults else _DEATHS.get(token, "")
    if side != "daemon":
        with contextlib.suppress(ValueError):  # The token may be from a later release.
            words = wording.words_of(token, side).why
    return words or re.sub(r"^exit (?=\d)", "the job exited with code ", token.replace("_", " "))


def _codes_of_faults() -> list[str]:
    """The names of hold and vacate codes, without those of planned work, which never alerts."""
    planned = {
        name
        for number, name in (codes.HOLD_NAMES | codes.VACATE_NAMES).items()
        if (cause := causes.coded_cause(int(number), None, "")) and cause.side == causes.PLANNED
    }
    return [name for name in CODE_WORDS if name not in planned and not _OBSOLETE.match(name)]


def _clause(sentence: str) -> str:
    return (sentence if sentence[1:2].isupper() else sentence[:1].lower() + sentence[1:]).rstrip(".")
