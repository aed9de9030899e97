"""Crash dumps: the stack dumps in Unix daemon logs, and Windows core files."""

import re
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import daemon_of_core
from htcondor_exporter.parsing.events import CrashDump, Event, KnownError, Origin
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.patterns import lazy

_MAX_FRAMES = 4
_STACK_DUMP = lazy(r"\nStack dump for process (\d{1,18}) at timestamp (\d{1,10})[^\n]*((?:\n.*\[0x\w+\])*)")
_UNIX_FRAME = lazy(r"\n[^(\n]*\((\w+)\+.*")
_CRASH_HANDLER = lazy(r"dump_stack|sig_coredump|sig_backtrace|^_*(?:g?signal|raise|abort|pthread_kill)$")
_CORE = lazy(r"\nException code: [0-9A-F]{8}(?:.*\n(?!Exception code))*")
_WINDOWS_FRAME = lazy(r"\n[0-9A-F]{8,16} +[0-9A-F]{8,16} +([A-Za-z_][\w:~]{0,100}).*")


def _demangle(symbol: str) -> str:
    """The qualified name in a C++ symbol, without its argument types."""
    rest, names = re.sub("^_ZN?K?", "", symbol), []
    while length := re.match(r"\d{1,3}", rest):
        end = length.end() + int(length[0])
        names.append(rest[length.end() : end])
        rest = rest[end:] if symbol.startswith("_ZN") else ""
    return ("::".join(names) or symbol)[:100]


def stack_dump(excerpt: Excerpt, start: int) -> Iterator[Event]:
    """Of the lines after the newline at `start`."""
    if dump := _STACK_DUMP.match(excerpt.text, start):
        origin = Origin(int(dump[2]), excerpt.kind, excerpt.stream, dump[1], line=excerpt.line(dump.start()))
        frames = _UNIX_FRAME.finditer(excerpt.text, *dump.span(3))
        own = [frame for frame in frames if not _CRASH_HANDLER.search(frame[1])][:_MAX_FRAMES]
        yield KnownError(origin, "stack_dump")
        yield CrashDump(origin, _demangle(own[0][1]) if own else "", [excerpt.line(f.start()) for f in own])


def core_file(excerpt: Excerpt) -> Iterator[Event]:
    """A core file holds no time. Its daemon is in its name, or else in the faulting program's."""
    for core in _CORE.finditer(excerpt.text):
        program = re.search(r"condor_(\w{1,40})\.exe", core[0])
        daemon = daemon_of_core(excerpt.file) or (program[1].lower() if program else "")
        frames = list(_WINDOWS_FRAME.finditer(excerpt.text, *core.span()))[:_MAX_FRAMES]
        origin = Origin(0, daemon, line=excerpt.line(core.start()))
        yield CrashDump(origin, frames[0][1] if frames else "", [excerpt.line(f.start()) for f in frames])
