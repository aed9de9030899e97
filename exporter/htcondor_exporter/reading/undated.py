"""Errors and hold reasons that are quoted with no time, as a tool prints them, rewritten as a log has them."""

import re
import time
from collections.abc import Iterator

from htcondor_exporter.condor.holds import codes_from_reason, start_failure_code
from htcondor_exporter.parsing.excerpt import MADE_UP
from htcondor_exporter.patterns import lazy

_LONGEST = 4000  # Of a line that is searched.
_NEARBY = 4  # A reason's codes and job, and the rest of an error, are within so many lines of it.
_WRAP_COLUMNS = 80
_NO_JOB = (0, 0)  # No real job has this id.

_ERROR = lazy(
    r'ERROR ".*" at line \d+ in file [^\s`]*\w|(?:ERROR: (?:AUTHENTICATE|SECMAN):\d|DC_AUTHENTICATE: '
    r"|PERMISSION DENIED to |Configuration Error Line \d|dprintf\(\) had a fatal error)[^`]*"
)
# A tool prints the errors that a daemon would join, one to a line.
_TOOL_ERROR = lazy(r"\s*((?:AUTHENTICATE|SECMAN|CEDAR|FS|GSI|SSL|SCITOKENS|TOKEN):\d{1,5}:.*)")
_REFUSAL = ("AUTHENTICATE:", "SECMAN:2010:")
_CANNOT_LOG = lazy(r"\s*((?:Can't|Could not|Error writing) .*|errno: \d.*)")

_LABELLED = lazy(r"(?i)hold[ _]?reason[\"']?\s*[:=]\s*(?=[\"']?\w)")
_REASON = lazy(
    r"Error from (?:starter on |)[\w.-]{1,100}+@|Transfer (?:in|out)put files failure |Job has gone over "
    r"|The (?:job attribute|system macro) \w*+(?<=(?i:hold)) expression |The job exceeded allowed "
    r"|Cannot access initial working directory |Failed to initialize user log to "
    r"|Failed to execute '|Failed to open '[^']*+' as standard "
)
# HTCondor always gives these words this code.
_CODES_BY_WORDS = {
    "Transfer output files failure": 12,
    "Transfer input files failure": 13,
    "failed to write to file": 12,  # Before 9.12, in either direction.
    "failed to send file(s)": 13,
    "has gone over ": 34,
    "exceeded allowed job duration": 46,
    "exceeded allowed execute duration": 47,
}
_REMOVAL = lazy(r"Job removed by SYSTEM_PERIODIC_REMOVE .*|The \w+ \w+ \w*+(?<=(?i:remove)) expression .* TRUE")
# What goes on with a reason that a mail has wrapped starts as no sentence, attribute or row of a table does.
_GOES_ON = lazy(r"([a-z/(<]\S*(?: (?!= ).*|))$")
_CODE = lazy(r"HoldReasonCode\W{1,5}(\d{1,4})\b|\bCode (\d{1,4}) Subcode")
_SUBCODE = lazy(r"(?:HoldReasonSubCode\W{1,5}?| Subcode )(-?\d{1,9})\b")
_JOB = lazy(r"(?:^[\s>`]*+|#|\bClusterId (?:= |))(\d{1,9})[. ](\d{1,7})(?![\w.-])")
_HEADING = lazy(r"(?i)\b(?:held|hold)\b|^[\W\d]*+$")  # Of a job's reason. Elsewhere, 23.0 may be a version.


def with_times(text: str, now: float) -> str:
    """Each is taken to have come just now. Lines keep their numbers as far as they can."""
    stamp = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(now or None)) + MADE_UP
    lines = [line[:_LONGEST] for line in text.split("\n")]
    dated: list[str] = []
    for number, record in _records(lines, stamp):
        dated += [""] * (number - len(dated)) + record
    return "\n".join(dated)


def _records(lines: list[str], stamp: str) -> Iterator[tuple[int, list[str]]]:
    holds = set()
    for number, line in enumerate(lines):
        if error := _error(lines, number):
            yield number, [f"{stamp} {error}"]
        elif removal := _REMOVAL.search(line):
            cluster, proc = _job(lines, number)
            yield number, [f"009 ({cluster}.{proc}.0) {stamp} Job was aborted.", f"\t{removal[0]}", "..."]
        elif _reason(line):
            rest = _leading(_GOES_ON, lines[number + 1 : number + 1 + _NEARBY]) if len(line) <= _WRAP_COLUMNS else ()
            reason = _reason(" ".join((line, *rest)))
            cluster, proc = job = _job(lines, number)
            if (job, reason) not in holds:  # A job's ad has it twice, and a reply quotes it again.
                holds.add((job, reason))
                who = f"({cluster}.{proc}.0) {stamp}"
                if 'ERROR "Error from' in line:  # So a shadow passes on its starter's last words.
                    yield number, [f"007 {who} Shadow exception!", f"\t{reason}", "..."]
                else:
                    codes = _codes(reason, lines[number : number + _NEARBY])
                    yield number, [f"012 {who} Job was held.", f"\t{reason}", *codes, "..."]


def _error(lines: list[str], number: int) -> str:
    line, below = lines[number], lines[number + 1 : number + 1 + _NEARBY]
    if found := _ERROR.search(line):
        return " ".join((found[0], *_leading(_CANNOT_LOG, below))) if found[0].startswith("dprintf") else found[0]
    if (found := _TOOL_ERROR.match(line)) and not (number and _TOOL_ERROR.match(lines[number - 1])):
        joined = "|".join((found[1], *_leading(_TOOL_ERROR, below)))
        return f"ERROR: {joined}" if joined.startswith(_REFUSAL) else joined
    return ""


def _leading(pattern: re.Pattern[str], lines: list[str]) -> Iterator[str]:
    for line in lines:
        if not (found := pattern.match(line)):
            return
        yield found[1]


def _reason(line: str) -> str:
    label, start = _LABELLED.search(line), _REASON.search(line)
    if label:
        before, reason = line[: label.end()], line[label.end() :]
        before, reason = (before + reason[0], reason[1:]) if reason[0] in "\"'" else (before, reason)
    elif start:
        before, reason = line[: start.start()], line[start.start() :]
    else:
        return ""
    if before.endswith(('"', "'", "`")):
        reason = reason.rpartition(before[-1])[0] or reason
    return reason.strip() if " " in reason.strip() else ""


def _job(lines: list[str], number: int) -> tuple[int, int]:
    for line in lines[max(number - 2, 0) : number + 1][::-1]:
        if (found := _JOB.search(line)) and (line == lines[number] or _HEADING.search(line)):
            return int(found[1]), int(found[2])
    return _NO_JOB


def _codes(reason: str, nearby: list[str]) -> list[str]:
    code, subcode = codes_from_reason(reason)
    code = code or next((number for words, number in _CODES_BY_WORDS.items() if words in reason), None)
    code = code or start_failure_code(reason)
    text = "\n".join(nearby)
    if stated := _CODE.search(text):
        sub = _SUBCODE.search(text)
        code, subcode = int(stated[1] or stated[2]), int(sub[1]) if sub else None
    return [] if code is None else [f"\tCode {code} Subcode {'?' if subcode is None else subcode}"]
