"""What one reader may see. Records pass through here before a template has them, so no template can give one away."""

import re
from typing import NamedTuple, TypeVar

from msgspec import structs

from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.parsing.events import Line
from htcondor_exporter.phrases import shown
from htcondor_exporter.records.record import Hold, Run

_Record = TypeVar("_Record", bound=Run | Hold)
_NAMED_FOR_A_USER = re.compile(r"(?i)\b((?:Gridmanager|CGAHPWorker|CGAHP)Log\.)[^\s,;:`]+")


class Audience(NamedTuple):
    jobs: bool = True  # May look up jobs and list runs.
    words: bool = True  # May see user names, and log text, which is full of them.

    @classmethod
    def of(cls, trusted: bool, user_names: bool) -> "Audience":
        return cls(trusted, trusted and user_names)

    def incident(self, incident: Incident) -> Incident:
        texts = {key: self.text(getattr(incident, key)) for key in ("title", "summary", "likely", "advice")}
        if self.words:
            return structs.replace(incident, **texts)
        return structs.replace(
            incident,
            user="",
            subject="",
            culprits=[culprit for culprit in incident.culprits if culprit.kind != "user"],
            measures=[structs.replace(measure, labels={}) for measure in incident.measures],
            jobs=incident.jobs if self.jobs else [],
            evidence=[self._place(line) for line in incident.evidence] if self.jobs else [],
            **texts,
        )

    def record(self, record: _Record) -> _Record:
        if self.words:
            return record
        return structs.replace(record, owner="", detail="", evidence=tuple(map(self._place, record.evidence)))

    def text(self, text: str) -> str:
        """For text with private parts, or that names files, since HTCondor names a few logs after their users."""
        return shown(text, True) if self.words else _NAMED_FOR_A_USER.sub(r"\1USER", shown(text, False))

    def _place(self, line: Line) -> Line:
        return Line(self.text(line.file), line.number, "")
