"""Reads a site's own faults, and refuses one that could not work."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import structs

from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import UsageError
from htcondor_exporter.faults import files, templates
from htcondor_exporter.faults.catalogue import FAULTS, Faults
from htcondor_exporter.faults.fault import Fault
from htcondor_exporter.parsing.own_patterns import groups_of
from htcondor_exporter.parsing.site_rules import SitePattern

MAX_MESSAGES = 50
MAX_LABELS = 4
# Prometheus sets these, or the metrics of incidents have them already.
_RESERVED = {"job", "instance", "le", "quantile", "alert", "alertname", "alertstate", "severity"}
_RESERVED |= {"why", "about", "kind", "fault", "id", "incident", "title"}
_ALWAYS_KNOWN = {"host", "daemon"}  # To a template, beside the patterns' groups.


def load(folder: Path, pool_labels: Iterable[str]) -> Faults:
    """The product's faults and the site's. Raises UsageError."""
    faults, paths = dict(FAULTS), files.paths_in(folder)
    kinds = {*FAULTS, *(path.stem for path in paths)}
    for path in paths:
        fault = files.read(path)
        try:
            _check_names(fault, faults, kinds)
            groups = set(_groups(fault))
            _check_labels(fault, groups, {*_RESERVED, *pool_labels})
            _check_words(fault, groups | _ALWAYS_KNOWN)
        except ValueError as error:
            raise UsageError(printable(f"{path}: {error}")) from None
        faults[fault.kind] = structs.replace(fault, area="site", title=fault.title or fault.summary.rstrip(". \n"))
    return faults


def _check_names(fault: Fault, others: Faults, kinds: set[str]) -> None:
    for other in others.values():
        owner = "a built-in fault" if other.kind in FAULTS else "another file"
        if other.kind.lower() == fault.kind.lower():
            raise ValueError(f"the kind {fault.kind} is taken by {owner}; rename the file")
        if fault.alert and other.alert and fault.alert.name.lower() == other.alert.name.lower():
            raise ValueError(f"the alert name {fault.alert.name} is taken by {owner}, {other.kind}; choose another")
    for cause in fault.causes:
        if cause not in kinds or cause == fault.kind:
            raise ValueError(f"causes: no other fault is called {cause!r}; give a kind, such as disk_full")
    if fault.seconds or fault.count or fault.share:
        raise ValueError("seconds, threshold and share are for built-in faults; use per_hour")


def _groups(fault: Fault) -> Iterator[str]:
    if not 0 < len(fault.messages) <= MAX_MESSAGES:
        raise ValueError(f"messages must list from 1 to {MAX_MESSAGES} messages, each with log, pattern and sample")
    for index, message in enumerate(fault.messages):
        try:
            yield from groups_of(message.pattern)
            pattern = SitePattern("", message.logs, message.pattern)
            if not pattern.fits(message.sample):
                verdict = "is too slow on" if pattern.skipped else "does not match"
                raise ValueError(f"the pattern {verdict} its sample; it is searched for after the line's time")
            if pattern.fits(""):
                raise ValueError("the pattern matches every line, even an empty one")
            if message.variant and message.variant not in fault.variants:
                raise ValueError(f"variant {message.variant!r} is not among the variants")
        except ValueError as error:
            raise ValueError(f"messages[{index}]: {error}") from None


def _check_labels(fault: Fault, groups: set[str], reserved: set[str]) -> None:
    if fault.alert and fault.alert.labels:
        raise ValueError("alert: labels is for built-in faults; use by")
    if len(fault.by) > MAX_LABELS:
        raise ValueError(f"by can name at most {MAX_LABELS} groups")
    for label in fault.by:
        if label in reserved or label.startswith("__") or fault.by.count(label) > 1:
            raise ValueError(f"by: the label {label} is reserved or listed twice; give the group another name")
        if label not in groups or not label.isascii():
            raise ValueError(f"by: {label} needs a group in a pattern, such as (?P<{label}>\\S+)")


def _check_words(fault: Fault, names: set[str]) -> None:
    if not fault.summary.strip() or "{{" in fault.summary or "{%" in fault.summary:
        raise ValueError("summary must be a fixed sentence; names go in title and advice")
    texts = [("title", fault.title), ("advice", fault.advice), *(("diagnosis", each) for each in fault.diagnosis)]
    texts += [
        (f"variants: {name}", text) for name, each in fault.variants.items() for text in (each.title, each.advice)
    ]
    for key, text in texts:
        try:
            templates.check(text, names)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
