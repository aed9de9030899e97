"""The file in which a site says how its rules differ from the shipped ones."""

import difflib
import json
import math
import re
from typing import Literal

from msgspec import Struct, ValidationError, convert, field

from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import Fault

LABEL = r"[a-zA-Z_][a-zA-Z0-9_]*"
_STRING = r'"(?:[^"\\\n]|\\[\\"])*"'
_MATCHER = rf"{LABEL}\s*(?:=~|!~|!=|=)\s*{_STRING}"
_URL = r"https?://[^\s\"'\\#?{}`$]+"
ALERTS = {fault.alert: fault for fault in FAULTS.values() if fault.alert}


class Tuning(Struct, forbid_unknown_fields=True):
    threshold: float | None = None
    share: float | None = None
    severity: Literal["critical", "warning", "info"] | None = None
    wait: str | None = field(default=None, name="for")

    def __post_init__(self) -> None:
        if self.threshold is not None and not 0 < self.threshold < math.inf:
            raise ValueError("a threshold must be above 0")
        if self.share is not None and not 0 <= self.share <= 1:
            raise ValueError("share must be from 0 to 1, such as 0.25")
        if self.wait is not None and not re.fullmatch(r"[0-9]{1,5}[smhd]", self.wait):
            raise ValueError(f"for {self.wait!r} must be a number and one of s, m, h, d, such as 10m")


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
        for key, names in (("thresholds", self.thresholds), ("disabled", self.disabled)):
            for name in names:
                if name not in ALERTS:
                    close = difflib.get_close_matches(name, ALERTS, 1, 0.4)
                    fix = f"did you mean {close[0]}?" if close else "alerts/README.md lists them"
                    raise ValueError(f"{key}: no alert is called {name!r}; {fix}")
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

    def faults(self) -> list[Fault]:
        """Those that have an alert here, with this site's numbers."""
        tuned = []
        for name, fault in ALERTS.items():
            tuning = self.tuning(name)
            if name not in self.disabled:
                tuned.append(
                    fault._replace(
                        threshold=tuning.threshold or fault.threshold,
                        share=fault.share if tuning.share is None else tuning.share,
                        severity=tuning.severity or fault.severity,
                    )
                )
        return tuned


def is_url(text: str) -> bool:
    return bool(re.fullmatch(_URL, text))
