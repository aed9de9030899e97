"""Sorts the bad runs and idle holds of a span of time into troubles, each of which becomes one finding.

The database does the counting, in the same two passes however many troubles there are.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from htcondor_exporter.blame.causes import (
    ENDPOINT,
    NODE,
    NODE_LOST,
    UNCLEAR,
    USER,
    cause_of,
    is_own_ending,
    split_blame,
)
from htcondor_exporter.blame.wording import blame_of_hold
from htcondor_exporter.runs.record import HOLD, Run
from htcondor_exporter.storage.history import History
from htcondor_exporter.trackers.journal import MAX_TIMES

MAX_TROUBLES = 40
TOP = 6
MANY = "*"
_MAX_APART = 3  # So many nodes, users or endpoints with one cause get a finding each. The rest share one.
_SAMPLES = 5

# What gives a cause to a run that was stored with no blame.
_TELLING = (
    "exit_code",
    "signal",
    "code",
    "subcode",
    "fault",
    "endpoint",
    "detail",
    "status",
    "transfer",
    "executed",
    "seconds",
)
# An idle hold passes for a run with a negative id.
_BAD = f"""
WITH blamed AS (
    SELECT id, ended, job, CASE job WHEN '' THEN '' ELSE cluster END AS cluster, outcome, owner, execute_host,
        endpoint, seconds, lost_seconds, cpus, code, subcode, status, fault, discarded_bytes, output_lost, acl_errors,
        CASE blame WHEN '' THEN run_blame(outcome, {", ".join(_TELLING)}) ELSE blame END AS blame
    FROM runs WHERE outcome != 'succeeded' AND outcome != 'finished' AND ended BETWEEN ?1 AND ?2
    UNION ALL
    SELECT -id - 1, at, job, cluster, '{HOLD}', owner, '', '', NULL, 0, NULL, code, subcode, '', fault, 0, 0, 0,
        hold_blame(code, subcode, detail, fault)
    FROM holds WHERE NOT ended_run AND at BETWEEN ?1 AND ?2
), bad AS (
    SELECT *, CASE substr(blame, 1, 2) WHEN 'ex' THEN execute_host WHEN 'en' THEN endpoint
        WHEN 'us' THEN owner WHEN 'un' THEN owner ELSE '' END AS who
    FROM blamed
)"""
_TOTALS = f"""{_BAD}
SELECT blame, who, outcome, code, subcode, status, fault, count(*), min(ended), max(ended), total(lost_seconds),
    total(lost_seconds * coalesce(cpus, 1)), total(discarded_bytes), total(output_lost), total(acl_errors)
FROM bad GROUP BY 1, 2, 3, 4, 5, 6, 7"""
_COLUMNS = ("job", "cluster", "owner", "execute_host", "endpoint")
_TOPS = "".join(
    f"""SELECT * FROM (
        SELECT trouble, '{column}', name, amount, count(*) OVER (PARTITION BY trouble),
            row_number() OVER (PARTITION BY trouble ORDER BY amount DESC, first, name) AS place
        FROM (SELECT trouble, {column} AS name, count(*) AS amount, min(ended) AS first FROM sorted
            WHERE {column} != '' GROUP BY 1, 2)
    ) WHERE place <= {TOP} UNION ALL """
    for column in _COLUMNS
)
_DETAILS = f"""{_BAD}, sorted AS (
    SELECT trouble_of(blame || ' ' || who) AS trouble, id, ended, seconds, {", ".join(_COLUMNS)} FROM bad
) {_TOPS}
SELECT trouble, 'sample', id, ended, seconds, place FROM (
    SELECT trouble, id, ended, seconds, row_number() OVER (PARTITION BY trouble ORDER BY ended, job) AS place
    FROM sorted
) WHERE is_sampled(trouble, place)"""


class Top(NamedTuple):
    distinct: int = 0
    leaders: tuple[tuple[str, int], ...] = ()  # The names with the most runs, and their runs.

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.leaders]


@dataclass
class Trouble:
    subject: str
    who: str  # The node, user or endpoint that it is about, MANY, or nothing.
    count: int = 0
    first: int = 0
    last: int = 0
    lost_seconds: int = 0
    lost_core_seconds: int = 0
    lost_bytes: int = 0
    output_lost: int = 0
    acl_errors: int = 0
    site_holds: int = 0
    sides: Counter[str] = field(default_factory=Counter)
    tokens: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)
    codes: Counter[tuple[int | None, int | None]] = field(default_factory=Counter)
    statuses: Counter[str] = field(default_factory=Counter)
    tops: dict[str, Top] = field(default_factory=lambda: dict.fromkeys(_COLUMNS, Top()))
    spread: list[tuple[int, int | None]] = field(default_factory=list)  # The ends and lengths of evenly picked runs.
    samples: list[Run] = field(default_factory=list)

    @property
    def side(self) -> str:
        return _commonest(self.sides)

    @property
    def token(self) -> str:
        return _commonest(self.tokens)

    @property
    def outcome(self) -> str:
        return _commonest(self.outcomes)


def _commonest(counts: Counter[str]) -> str:
    return min(counts, key=lambda name: (-counts[name], name))


def troubles(history: History, since: float, now: float) -> list[Trouble]:
    define, span = history.connection.create_function, (since, now)
    define("run_blame", 1 + len(_TELLING), _run_blame, deterministic=True)
    define("hold_blame", 4, lru_cache(1000)(blame_of_hold), deterministic=True)
    totals = history.rows(_TOTALS, span)
    sizes: Counter[tuple[str, str]] = Counter()
    for blame, who, *_, count, _, _, _, _, _, _, _ in totals:
        sizes[blame, who] += count
    plan = _plan(sizes)
    found = {key: Trouble(*key) for key in plan.values()}
    for blame, who, *row in totals:
        _add(found[plan[blame, who]], blame, *row)
    ordered = list(found.values())
    if ordered:
        places = {key: place for place, key in enumerate(found)}
        define("trouble_of", 1, {" ".join(pair): places[key] for pair, key in plan.items()}.get, deterministic=True)
        _add_details(history, ordered, span)
    return ordered


def _run_blame(outcome: str, *fields: object) -> str:
    run = Run("", 0, outcome)
    for name, value in zip(_TELLING, fields, strict=True):
        setattr(run, name, bool(value) if name == "executed" and value is not None else value)
    return cause_of(run).blame


def _plan(sizes: Counter[tuple[str, str]]) -> dict[tuple[str, str], tuple[str, str]]:
    """The subject and the name of the trouble that each blame of each name goes to."""
    names: dict[str, list[str]] = defaultdict(list)
    for (blame, who), _ in sorted(sizes.items(), key=lambda item: (-item[1], item[0])):
        names[blame].append(who)
    plan = {}
    for blame, whos in names.items():
        side, token = split_blame(blame)
        for place, who in enumerate(whos):
            if side == NODE and len(whos) > _MAX_APART:
                key = blame, MANY
            elif side in (NODE, ENDPOINT) and who and token not in NODE_LOST and place < _MAX_APART * 3:
                key = f"{side}:{who}", who  # All that goes wrong there is likely one fault.
            elif side == UNCLEAR and not is_own_ending(token):
                key = blame, ""
            else:
                blame_or_user = f"{USER}:{token}" if side == UNCLEAR else blame
                key = blame_or_user, who if place < _MAX_APART else MANY
            plan[blame, who] = key
    weights: Counter[tuple[str, str]] = Counter()
    for pair, key in plan.items():
        weights[key] += sizes[pair]
    # Users' mistakes make room first.
    ranked = sorted(weights, key=lambda key: (key[0].startswith(USER), -weights[key], key))
    left_over = set(ranked[MAX_TROUBLES:])
    return {
        pair: (f"{key[0].partition(':')[0]}:other", MANY) if key in left_over else key for pair, key in plan.items()
    }


def _add(
    trouble: Trouble,
    blame: str,
    outcome: str,
    code: int | None,
    subcode: int | None,
    status: str,
    fault: str,
    count: int,
    first: int,
    last: int,
    *sums: float,
) -> None:
    side, token = split_blame(blame)
    trouble.first, trouble.last = min(trouble.first, first) if trouble.count else first, max(trouble.last, last)
    trouble.count += count
    trouble.sides[side] += count
    trouble.tokens[token] += count
    trouble.outcomes[outcome] += count
    trouble.codes[code, subcode] += count
    trouble.statuses[status] += count
    trouble.site_holds += count if outcome == HOLD and fault == "site" else 0
    names = ("lost_seconds", "lost_core_seconds", "lost_bytes", "output_lost", "acl_errors")
    for name, amount in zip(names, sums, strict=True):
        setattr(trouble, name, getattr(trouble, name) + int(amount))


def _add_details(history: History, found: list[Trouble], span: tuple[float, float]) -> None:
    picks = [_evenly(each.count, MAX_TIMES) for each in found]
    history.connection.create_function(
        "is_sampled", 2, lambda index, place: index is not None and place in picks[index]
    )
    ids: dict[int, list[int]] = defaultdict(list)
    for index, column, name, amount, more, _ in sorted(history.rows(_DETAILS, span), key=lambda row: row[-1]):
        if index is None:  # Stored between the two passes.
            continue
        trouble = found[index]
        if column == "sample":
            ids[index].append(name)
            trouble.spread.append((amount, more))
        else:
            trouble.tops[column] = Top(more, (*trouble.tops[column].leaders, (str(name), amount)))
    for index, numbers in ids.items():
        for place in sorted(_evenly(len(numbers), _SAMPLES)):
            found[index].samples += _sample(history, numbers[place - 1])


def _evenly(count: int, most: int) -> set[int]:
    """Places from 1 to `count`, with the first and the last."""
    return {1 + (count - 1) * step // (most - 1) for step in range(most)}


def _sample(history: History, number: int) -> list[Run]:
    if number >= 0:
        return list(history.runs("id = ?", [number]))
    return [
        Run(
            hold.job,
            hold.at,
            HOLD,
            code=hold.code,
            subcode=hold.subcode,
            detail=hold.detail,
            evidence=hold.evidence,
            blame=blame_of_hold(hold.code, hold.subcode, hold.detail, hold.fault),
        )
        for hold in history.holds("id = ?", [-number - 1])
    ]
