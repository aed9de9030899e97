"""The file in which a site says how its rules differ from the shipped ones."""

import difflib
import json
import math
import re
from pathlib import Path

from msgspec import Struct, ValidationError, convert, field, structs

from htcondor_exporter import yamlfile
from htcondor_exporter.errors import UsageError
from htcondor_exporter.faults.catalogue import FAULTS, Faults
from htcondor_exporter.faults.fault import CRITICAL, Fault, PerHour, Severity, seconds_in
from htcondor_exporter.settings import site_faults

LABEL = r"[a-zA-Z_][a-zA-Z0-9_]*"
_STRING = r'"(?:[^"\\\n]|\\[\\"])*"'
_MATCHER = rf"{LABEL}\s*(?:=~|!~|!=|=)\s*{_STRING}"
_URL = r"https?://[^\s\"'\\#?{}`$]+"


class Tuning(Struct, forbid_unknown_fields=True):
    threshold: float | None = None
    share: float | None = None
    severity: Severity | None = None
    wait: str | None = field(default=None, name="for")

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 < self.threshold < math.inf:
            raise ValueError("a threshold must be above 0")
        if self.share is not None and not 0 <= self.share <= 1:
            raise ValueError("share must be from 0 to 1, such as 0.25")
        if self.wait is not None:
            seconds_in(self.wait)


class Site(Struct, forbid_unknown_fields=True):
    selector: str = ""
    pool_labels: list[str] = field(default_factory=lambda: ["job"])
    pools: list[str] = []
    thresholds: dict[str, object] = {}  # Converted one by one, so that an error can name its alert.
    disabled: list[str] = []
    runbook_url: str = ""
    status_url: str = ""

    def __post_init__(self) -> None:
        self.selector = self.selector.strip().removeprefix("{").removesuffix("}").strip(" ,")
        if self.selector and not re.fullmatch(rf"{_MATCHER}(?:\s*,\s*{_MATCHER})*", self.selector):
            raise ValueError(f'selector {self.selector!r} must be label matchers, such as \'job=~"condor.*", a="b"\'')
        for pattern in re.findall(rf"~\s*({_STRING})", self.selector):
            try:
                re.compile(json.loads(pattern))
            except re.error as error:
                raise ValueError(f"selector: {pattern} is no regular expression: {error}") from None
        labels = self.pool_labels
        if not labels or "instance" in labels or not all(re.fullmatch(LABEL, label) for label in labels):
            raise ValueError("pool_labels must be the names of labels that all hosts of a pool share, such as [job]")
        for name in self.thresholds:
            self.tuning(name)
        if self.runbook_url and not is_url(self.runbook_url):
            raise ValueError(f"runbook_url {self.runbook_url!r} must be an http or https address")
        if self.status_url and not is_url(re.sub(r"\{(instance|host)\}", "x", self.status_url)):
            raise ValueError(f"status_url {self.status_url!r} must be an address such as https://{{host}}:19618")

    @property
    def pool(self) -> str:
        return ", ".join(self.pool_labels)

    @property
    def host(self) -> str:
        return f"{self.pool}, instance"

    def tuning(self, alert: str) -> Tuning:
        given = self.thresholds.get(alert, {})
        try:
            return convert(given if isinstance(given, dict) else {"threshold": given}, Tuning, strict=False)
        except ValidationError as error:
            problem = str(error).replace("Object contains unknown field", "unknown key").replace(" - at `$.", " for `")
            raise ValueError(f"thresholds: {alert}: {problem}; it takes threshold, share, for and severity") from None

    def tuned(self, faults: Faults = FAULTS) -> Faults:
        """The faults with this site's numbers. One whose alert is disabled has none. Raises ValueError."""
        alerts = [fault.alert.name for fault in faults.values() if fault.alert]
        for key, names in (("thresholds", self.thresholds), ("disabled", self.disabled)):
            for name in names:
                if name not in alerts:
                    close = difflib.get_close_matches(name, alerts, 1, 0.4)
                    fix = f"did you mean {close[0]}?" if close else "alerts/README.md lists them"
                    raise ValueError(f"{key}: no alert is called {name!r}; {fix}")
        return {kind: self._tuned(fault) for kind, fault in faults.items()}

    def _tuned(self, fault: Fault) -> Fault:
        if not fault.alert or fault.alert.name not in (*self.thresholds, *self.disabled):
            return fault
        tuning = self.tuning(fault.alert.name)
        severity = tuning.severity or fault.alert.severity
        alert = structs.replace(fault.alert, severity=severity, wait=tuning.wait or fault.alert.wait)
        changes: dict[str, object] = {
            "alert": None if alert.name in self.disabled else alert,
            "level": tuning.severity or fault.severity,
            "share": fault.share if tuning.share is None else tuning.share,
        }
        if limit := tuning.threshold:
            if fault.seconds or fault.count:
                changes["seconds" if fault.seconds else "count"] = limit
            else:
                # What a site takes for too little to alert on is no warning there either.
                warning = min(fault.per_hour.warning, limit) if severity == CRITICAL else limit
                changes["per_hour"] = PerHour(min(fault.per_hour.info, limit), warning, limit)
        return structs.replace(fault, **changes)


def load(site_file: str, faults_dir: str) -> tuple[Site, Faults]:
    """The site's file, and every fault with its numbers. Either path may be empty. Raises UsageError."""
    site = yamlfile.load(site_file, Site) if site_file else Site()
    faults = site_faults.load(Path(faults_dir), site.pool_labels) if faults_dir else FAULTS
    try:
        return site, site.tuned(faults)
    except ValueError as error:
        raise UsageError(f"{site_file}: {error}") from None


def is_url(text: str) -> bool:
    return bool(re.fullmatch(_URL, text))
