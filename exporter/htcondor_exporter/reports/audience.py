"""What one reader may see. Records pass through here before a template has them, so no template can give one away."""

import hashlib
import re
from dataclasses import replace
from typing import NamedTuple, TypeVar

from msgspec import structs

from htcondor_exporter.detectors.finding import Finding
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.runs.record import Hold, Run

_Record = TypeVar("_Record", bound=Run | Hold)
_NAMED_FOR_A_USER = re.compile(r"(?i)\b((?:Gridmanager|CGAHPWorker|CGAHP)Log\.)[^\s,;:`]+")


class Audience(NamedTuple):
    jobs: bool = True  # May look up jobs and list runs.
    words: bool = True  # May see user names, and log text, which is full of them.

    @classmethod
    def of(cls, trusted: bool, user_names: bool) -> "Audience":
        return cls(trusted, trusted and user_names)

    def finding(self, finding: Finding) -> Finding:
        if self.words:
            return finding
        users = [re.escape(culprit.name) for culprit in finding.culprits if culprit.kind == "user"]

        def unnamed(text: str) -> str:
            return re.sub(rf"(?<![\w.-])(?:{'|'.join(users)})(?![\w-])", "USER", text) if users else text

        title, summary = finding.public or (finding.title, finding.summary)
        return replace(
            finding,
            title=unnamed(title),
            summary=unnamed(summary),
            likely=unnamed(finding.likely),
            advice=unnamed(finding.advice),
            culprits=[culprit for culprit in finding.culprits if culprit.kind != "user"],
            jobs=finding.jobs if self.jobs else [],
            evidence=[self._place(line) for line in finding.evidence] if self.jobs else [],
        )

    def record(self, record: _Record) -> _Record:
        if self.words:
            return record
        return structs.replace(record, owner="", detail="", evidence=tuple(map(self._place, record.evidence)))

    def files(self, text: str) -> str:
        """For text that names files, since HTCondor names a few logs after their users."""
        return text if self.words else _NAMED_FOR_A_USER.sub(r"\1USER", text)

    def _place(self, line: Line) -> Line:
        return Line(self.files(line.file), line.number, "")


def token(finding: Finding) -> str:
    """The part of a finding's address that tells it from others of its kind. The subject may be a user's name."""
    return hashlib.sha256(finding.subject.encode(errors="replace")).hexdigest()[:8]
