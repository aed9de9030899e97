"""The slow transfers in an INPUT or OUTPUT record of the epoch history, which has each plugin's results."""

import re
from collections import Counter
from collections.abc import Iterator

from htcondor_exporter.parsing.events import Event, Origin
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.queue_events import TransferWasSlow
from htcondor_exporter.patterns import lazy

SLOW_SECONDS = 30
_SLOW_BYTES_A_SECOND = 200_000
_BANNER = lazy(r"\n\*\*\* \w++ ClusterId=(\d{1,18}) ProcId=(\d{1,18}) .{0,300}CurrentTime=(\d{1,10})", re.ASCII)
_STARTED = lazy(r"TransferStartTime = (\d{1,10})", re.ASCII)
_FIELD = lazy(
    r'Transfer(?:(Url) = "[\w+]{1,30}://(?:[^/@"]{0,300}@)?([\w.-]{0,200})'
    r"|(StartTime|EndTime|FileBytes|Success) = (\w{1,18}))",
    re.ASCII,
)


def is_slow(seconds: float, amount: int) -> bool:
    return seconds >= SLOW_SECONDS and amount < seconds * _SLOW_BYTES_A_SECOND


def described(job: str, amount: int, way: str, server: str, seconds: int) -> str:
    return f"job {job}: {amount} bytes {'from' if way == 'input' else 'to'} {server or 'a URL'} took {seconds} seconds"


def slow_transfers(excerpt: Excerpt, start: int, end: int, skew: int) -> Iterator[Event]:
    """The record's attributes lie from `start` to `end`, where its banner begins."""
    text = excerpt.text
    first = _STARTED.search(text, start, end)
    banner = first and _BANNER.match(text, end)
    if not (banner and first) or int(banner[3]) - int(first[1]) < SLOW_SECONDS:
        return
    fields: dict[str, list[str]] = {name: [] for name in ("Url", "StartTime", "EndTime", "FileBytes", "Success")}
    for url, server, name, value in _FIELD.findall(text, start, end):
        fields[url or name].append(server or value)
    way = "input" if text.startswith("\n*** INPUT", end) else "output"
    seconds, amounts = Counter[str](), Counter[str]()
    # Where one file's result lacks an attribute, there is no telling which belong together.
    for server, began, ended, size, good in zip(*fields.values(), strict=True) if _are_even(fields) else ():
        if good == "true" and (began + ended + size).isdigit():
            seconds[server] += int(ended) - int(began)
            amounts[server] += int(size)
    for server, length in seconds.items():
        if is_slow(length, amounts[server]):
            origin = Origin(int(banner[3]) + skew, excerpt.kind, job=f"{int(banner[1])}.{int(banner[2])}")
            origin.line = excerpt.line(end, words=described(origin.job, amounts[server], way, server, length))
            yield TransferWasSlow(origin, length, amounts[server], server.lower(), way)


def _are_even(fields: dict[str, list[str]]) -> bool:
    return len(set(map(len, fields.values()))) == 1
