"""Crash dumps: the stack dumps in Unix daemon logs, and Windows core files."""

import re
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import DAGMAN, KINDS, OTHER, daemon_of_core
from htcondor_exporter.parsing.events import CrashDump, Event, KnownError, Origin
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.patterns import lazy

_MAX_FRAMES = 4
_MAX_SYMBOL = 500
_STACK_DUMP = lazy(r"\nStack dump for process (\d{1,18}) at timestamp (\d{1,10})[^\n]*((?:\n.*\[0x\w+\])*)")
_UNIX_FRAME = lazy(r"\n([^(\n]*)\((\w+)\+.*")  # The program or library, and the symbol.
_PROGRAM = lazy(r"[\n/]condor_([a-z_]{1,40}+)[\d.]{0,40}+ ?[(\[]")
# These frames are the same in many crashes, and say nothing of the cause.
_RUNTIME_LIBRARY = lazy(r"(?:^|/)(?:lib(?:c|m|stdc\+\+|c\+\+(?:abi)?|gcc_s|pthread)[.-]|ld-linux|linux-vdso)[^/]*+$")
_RUNTIME_SYMBOL = lazy(
    r"dump_stack|sig_coredump|sig_backtrace|_EXCEPT_|^_*(?:g?signal|raise|abort|pthread_kill|start)$"
    r"|^_ZN?K?(?:S[tsa]|9__gnu_cxx|10__cxxabiv1)|^__cxa_|^_Unwind_"
)
# The one frame of the runtime that says something: the daemon was idle, so the signal came from outside.
_WAITING = lazy(r"_*p?(?:select|poll)")
_CORE = lazy(r"\nException code: [0-9A-F]{8}(?:.*\n(?!Exception code))*")
_WINDOWS_FRAME = lazy(r"\n[0-9A-F]{8,16} +[0-9A-F]{8,16} +([A-Za-z_][\w:~]{0,100}).*")


def _demangle(symbol: str) -> str:
    """The qualified name in a C++ symbol, without its argument types. It ends at a template's arguments."""
    start = re.match(r"_Z(N?)K?L?", symbol)
    if not start:
        return symbol[:100]
    rest, names = symbol[start.end() : _MAX_SYMBOL], []
    while length := re.match(r"\d{1,3}", rest):
        end = length.end() + int(length[0])
        names.append(rest[length.end() : end])
        rest = rest[end:] if start[1] else ""
    if names and re.match(r"[CD]\d", rest):  # A constructor or a destructor.
        names.append(names[-1] if rest[0] == "C" else f"~{names[-1]}")
    return ("::".join(names) or symbol)[:100]


def _is_telling(library: str, symbol: str) -> bool:
    return bool(_WAITING.fullmatch(symbol)) or not (_RUNTIME_LIBRARY.search(library) or _RUNTIME_SYMBOL.search(symbol))


def _daemon_in(frames: str) -> str:
    """The schedd runs DAGMan under the name condor_scheduniv_exec."""
    names = (DAGMAN if name == "scheduniv_exec" else name for name in _PROGRAM.findall(frames))
    return next((name for name in names if name in KINDS), OTHER)


def stack_dump(excerpt: Excerpt, start: int) -> Iterator[Event]:
    """Of the lines after the newline at `start`. The error's variant is "except" if an EXCEPT led to the dump."""
    if dump := _STACK_DUMP.match(excerpt.text, start):
        daemon = _daemon_in(dump[3]) if excerpt.kind == OTHER else excerpt.kind
        origin = Origin(int(dump[2]), daemon, excerpt.stream, dump[1], line=excerpt.line(dump.start()))
        frames = _UNIX_FRAME.finditer(excerpt.text, *dump.span(3))
        own = [frame for frame in frames if _is_telling(*frame.groups())][:_MAX_FRAMES]
        yield KnownError(origin, "stack_dump", variant="except" if "_EXCEPT_" in dump[3] else "")
        yield CrashDump(origin, _demangle(own[0][2]) if own else "", [excerpt.line(f.start()) for f in own])


def core_file(excerpt: Excerpt) -> Iterator[Event]:
    """A core file holds no time. Its daemon is in its name, or else in the faulting program's."""
    for core in _CORE.finditer(excerpt.text):
        program = re.search(r"condor_(\w{1,40})\.exe", core[0])
        daemon = daemon_of_core(excerpt.file) or (program[1].lower() if program else "")
        frames = list(_WINDOWS_FRAME.finditer(excerpt.text, *core.span()))[:_MAX_FRAMES]
        origin = Origin(0, daemon, line=excerpt.line(core.start()))
        yield CrashDump(origin, frames[0][1] if frames else "", [excerpt.line(f.start()) for f in frames])
