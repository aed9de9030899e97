"""One kind of fault. Findings, alert rules, runbooks and panels all take their words and thresholds from here."""

from typing import NamedTuple

CRITICAL, WARNING, INFO = SEVERITIES = ("critical", "warning", "info")


class Fault(NamedTuple):
    kind: str  # The `kind` of its findings.
    severity: str  # Of the alert, and of a finding that reaches the threshold. A smaller one is less serious.
    summary: str  # One sentence with no names or numbers in it.
    meaning: str  # What the logs show when it happens.
    impact: str
    advice: str
    diagnosis: tuple[str, ...] = ()  # Commands that only look.
    alert: str = ""  # The name of its alert, if it needs a person.
    # A PromQL selector, whose value is how often it happened in the last hour and whose labels name the culprit.
    # The alert fires when that reaches the threshold. Empty if the rule is more than that, and is in `alerting/`.
    signal: str = ""
    threshold: float = 1
    share: float = 0  # Of all runs, or of all run time, that it must also reach.
    causes: tuple[str, ...] = ()  # The kinds of fault that this one follows from. They silence it on their host.
    title: str = ""  # Of its findings, where one form fits all. `{daemon}` is who logged it.
    notable: float = 0  # A finding has the full severity from this count on, if that is before the alert fires.
    floor: int = 1  # Healthy pools log it fewer times than this in an hour, which makes no finding.

    def severity_of(self, count: float) -> str:
        """Of a finding in which it happened so many times."""
        if count >= (self.notable or self.threshold):
            return self.severity
        return WARNING if self.severity == CRITICAL else INFO
