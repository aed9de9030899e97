"""The report of `explain` and `status` for several hosts' logs."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from htcondor_exporter.faults.fault import SEVERITIES
from htcondor_exporter.phrases import listing
from htcondor_exporter.reports.report import GOOD, LogRow, Report

_MAX_NAMED, _MAX_NOTES = 4, 10


@dataclass
class _OfHosts(Report):
    hosts: Mapping[str, Report] = field(default_factory=dict)  # The state of each one's daemons and logs.

    @property
    def tone(self) -> str:
        return min(super().tone, *(each.tone for each in self.hosts.values()), key=(*SEVERITIES, GOOD).index)

    @property
    def sentences(self) -> list[str]:
        hosts = defaultdict(list)
        for name, each in self.hosts.items():
            for sentence in each.sentences[1:]:
                hosts[sentence].append(name)
        return [*super().sentences, *(f"{_some(names)}: {sentence}" for sentence, names in hosts.items())]

    def _in_state(self, *states: str) -> list[str]:
        return []  # Each host tells of its own.


def _some(names: list[str]) -> str:
    return listing(names if len(names) <= _MAX_NAMED else [*names[:3], f"{len(names) - 3:,} more"])


def joined(whole: Report, alone: Mapping[str, Report]) -> Report:
    """`whole` has the findings of all. Those of each host alone are not used."""
    states = {name: replace(each, findings=[], counts=Counter(), not_understood=0) for name, each in alone.items()}
    logs = defaultdict(list)
    for name, each in alone.items():
        for row in each.logs:
            logs[row.kind].append(row._replace(problems=row.problems and f"{row.problems} on {name}"))
    return replace(
        _OfHosts(**vars(whole), hosts=states),
        daemons=[row._replace(name=f"{row.name} on {name}") for name, each in alone.items() for row in each.daemons],
        logs=[_added_up(rows) for _, rows in sorted(logs.items())],
        notes=[f"{name}: {note}" for name, each in alone.items() for note in each.notes][:_MAX_NOTES],
        not_understood=sum(each.not_understood for each in alone.values()),
        roles=list(dict.fromkeys(role for each in alone.values() for role in each.roles)),
        host=_some(list(alone)),
        unseen=[],
    )


def _added_up(rows: list[LogRow]) -> LogRow:
    problems = "; ".join([row.problems for row in rows if row.problems][:_MAX_NAMED])
    return LogRow(rows[0].kind, sum(row.lines for row in rows), max(row.last_record for row in rows), problems)
