"""The schedd's own ad and its history to events. Of a job's ad, only named attributes leave."""

import ast
import operator
import re
from collections.abc import Callable, Iterator, Mapping

from htcondor_exporter.condor.lognames import HISTORY
from htcondor_exporter.parsing.events import Event, Line, Origin
from htcondor_exporter.parsing.queue_events import JobLeft, ScheddAd, TransferWasSlow
from htcondor_exporter.parsing.slow_transfers import described, is_slow
from htcondor_exporter.patterns import lazy

_LAST_YEAR = 4_000_000_000
_INSIDE = ("scheduler", "local")
_ATTRIBUTE = lazy(r"(?m)^(\w{1,80}) = (.{1,1000})\n", re.ASCII)
_COUNT = lazy(r"\d{1,10}", re.ASCII)
_NUMBER = lazy(r"-?\d{1,18}(?:\.\d{1,30})?(?:[eE][-+]?\d{1,2})?", re.ASCII)
_BANNER = lazy(r'\n\*\*\* (?:(?:Offset = \d+ )?ClusterId = (\d{1,12}) ProcId = (\d{1,9}) Owner = "([^"\n]*)")?.*', re.A)
_SERVER = lazy(r"://(?:[^/@,;]{0,300}@)?([\w.-]{0,200})", re.ASCII)
_URLS = {"Input": ("TransferInput",), "Output": ("TransferOutputRemaps", "OutputDestination")}
_SIZE = lazy(r"(?<!Cedar)SizeBytesLastRun = (\d{1,18})", re.ASCII)
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def schedd_ad(text: str, skew: int = 0) -> ScheddAd | None:
    """None if it is cut short or garbled. `skew` puts its true time beside the logs' local ones."""
    found = {name.lower(): value.strip() for name, value in _ATTRIBUTE.findall(text)}

    def count(name: str) -> int | None:
        return int(found[name]) if _COUNT.fullmatch(found.get(name, "")) else None

    needed = [count(name) for name in ("mycurrenttime", "totaljobads", "totalidlejobs", "totalrunningjobs")]
    at, jobs, idle, running, held = (-1 if each is None else each for each in (*needed, count("totalheldjobs")))
    if min(jobs, idle, running, held) < 0 or not 0 < at < _LAST_YEAR or idle + running + held > jobs:
        return None
    inside = [sum(count(f"total{universe}jobs{state}") or 0 for universe in _INSIDE) for state in ("idle", "running")]
    curbed = bool(_truth(found.get("curbmatchmaking", ""), found))
    closed = (
        f"START_{universe.upper()}_UNIVERSE"
        for universe in _INSIDE
        if count(f"total{universe}jobsidle")
        and not count(f"total{universe}jobsrunning")
        and _truth(found.get(f"start{universe}universe", ""), found) is False
    )
    most = count("maxjobsrunning")
    return ScheddAd(at + skew, jobs, idle, running, held, inside[0], inside[1], most, curbed, next(closed, ""))


def _truth(expression: str, ad: Mapping[str, str]) -> bool | None:
    """For arithmetic, comparisons and logic on the ad's own numbers. None for anything else."""
    source = expression.lower().replace("&&", " and ").replace("||", " or ").replace("my.", "")
    try:
        return bool(_value(ast.parse(source.strip(), mode="eval").body, ad))
    except (SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr, ad: Mapping[str, str]) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return number
        case ast.Name(id=name):
            text = ad.get(name, name).lower()
            return float(text) if _NUMBER.fullmatch(text) else {"true": 1, "false": 0}[text]
        case ast.BoolOp(op=op, values=values):
            return (all if isinstance(op, ast.And) else any)(_value(each, ad) for each in values)
        case ast.BinOp(left=left, op=sign, right=right):
            return _OPERATORS[type(sign)](_value(left, ad), _value(right, ad))
        case ast.Compare(left=left, ops=[test], comparators=[right]):
            return _OPERATORS[type(test)](_value(left, ad), _value(right, ad))
    raise ValueError("not understood")


def departures(text: str, skew: int = 0) -> Iterator[Event]:
    for ad, origin, owner, removed in _records(text, skew):
        why = _text(ad, "RemoveReason") if removed else _exit(ad)
        dag = f"{dag}.0" if _COUNT.fullmatch(dag := _text(ad, "DAGManJobId")) else ""
        yield JobLeft(origin, owner, removed, why, dag, _text(ad, "DAGNodeName"))


def slow_transfers(text: str, skew: int = 0) -> Iterator[Event]:
    for ad, origin, _, removed in _records(text, skew, with_urls=True):
        if not removed:
            yield from _slow(ad, origin, "Input")
            yield from _slow(ad, origin, "Output")


def _urls(ad: str, way: str) -> str:
    return ",".join(_text(ad, name) for name in _URLS[way])


def _records(text: str, skew: int, with_urls: bool = False) -> Iterator[tuple[str, Origin, str, bool]]:
    """A record counts only if its banner agrees with it, which one that is torn or garbled does not."""
    start, text = 0, "\n" + text
    for banner in _BANNER.finditer(text) if not with_urls or "://" in text else ():
        ad, start = text[start : banner.start() + 1], banner.end()
        if with_urls and not ("://" in ad and any("://" in _urls(ad, way) for way in _URLS)):
            continue
        status, at = _text(ad, "JobStatus"), _text(ad, "EnteredCurrentStatus")
        whole = (_text(ad, "ClusterId"), _text(ad, "ProcId")) == banner.group(1, 2) and ad.count("\nJobStatus = ") == 1
        if whole and status in ("3", "4") and _COUNT.fullmatch(at) and 0 < int(at) < _LAST_YEAR:
            origin = Origin(int(at) + skew, HISTORY, job=f"{int(banner[1])}.{int(banner[2])}")
            yield ad, origin, banner[3], status == "3"


def _slow(ad: str, left: Origin, way: str) -> Iterator[Event]:
    """The ad has only the whole transfer's length, so it names a server only if the job used no other."""
    began, ended = (_text(ad, f"JobCurrent{each}Transfer{way}Date") for each in ("Start", "Finish"))
    servers, sizes = set(_SERVER.findall(_urls(ad, way))), _SIZE.findall(_text(ad, f"Transfer{way}Stats"))
    if len(servers) == 1 and sizes and _COUNT.fullmatch(began) and _COUNT.fullmatch(ended):
        server, seconds, amount = servers.pop().lower(), int(ended) - int(began), sum(map(int, sizes))
        if is_slow(seconds, amount):
            line = Line(HISTORY, 0, described(left.job, amount, way.lower(), server, seconds))
            origin = Origin(left.at, HISTORY, job=left.job, line=line)
            yield TransferWasSlow(origin, seconds, amount, server, way.lower())


def _exit(ad: str) -> str:
    if _text(ad, "ExitBySignal").lower() == "true":
        return exit_words(None, _text(ad, "ExitSignal"))
    return exit_words(_text(ad, "ExitCode"), None)


def exit_words(code: object, signal: object) -> str:
    if signal:
        return f"It was killed by signal {signal}"
    return "" if code in (None, "") else f"It exited with code {code}"


def _text(ad: str, name: str) -> str:
    if (at := ad.find(key := f"\n{name} = ")) < 0:
        return ""
    return ad[at + len(key) : ad.find("\n", at + 1)].strip().strip('"').replace('\\"', '"')
