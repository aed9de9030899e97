"""What a hold's code and reason say: its code where only the reason is logged, and whose fault it is."""

import re

from htcondor_exporter.condor.codes import ERRNO_SUBCODE_HOLDS, UNKNOWN

# (start of the reason, code, subcode), for the holds that the schedd logs without a code.
_CODES_BY_REASON = (
    (re.compile(r"via condor_hold"), "1", "0"),
    (re.compile(r"The job attribute \w+ expression .* evaluated to UNDEFINED"), "5", UNKNOWN),
    (re.compile(r"The system macro \w+ expression .* evaluated to UNDEFINED"), "27", UNKNOWN),
    (re.compile(r"The job attribute \w+ expression "), "3", UNKNOWN),
    (re.compile(r"The system macro "), "26", UNKNOWN),
    (re.compile(r".*\(by user [^)]+\)\s*$"), "1", UNKNOWN),
)

_FAULT_BY_CODE = {
    **dict.fromkeys(("1", "15", "16", "25", "34", "35", "37", "43", "44"), "user"),
    **dict.fromkeys(("3", "5", "20", "21", "26", "27", "32", "33", "46", "47"), "policy"),
    **dict.fromkeys(("11", "17", "19", "23", "24", "28", "29", "30", "31", "39", "48"), "site"),
}
# EIO, ENOMEM, ENFILE, EMFILE, ENOSPC, EROFS, ENOTCONN, ESTALE, and "the transfer plugin does not work".
_SITE_SUBCODES = frozenset({"5", "12", "23", "24", "28", "30", "107", "116", "-1002", "-1003"})
# EPERM, ENOENT, ENOEXEC, EACCES, ENOTDIR, EISDIR, ENAMETOOLONG, ELOOP, EDQUOT.
_USER_SUBCODES = frozenset({"1", "2", "8", "13", "20", "21", "36", "40", "122"})
# A job's spool folder is recognised by its own name, since SPOOL may be called anything.
_SPOOL_WRITE = re.compile(
    r"(?:write to|writing to|to open) file [^;|]{0,500}?(?:cluster\d+\.proc\d+\.subproc\d|condor[\\/]+spool[\\/])",
    re.IGNORECASE,
)


def codes_from_reason(reason: str) -> tuple[str, str]:
    ends = reason if len(reason) < 1000 else reason[:500] + reason[-200:]  # A user can make it any length.
    for pattern, code, subcode in _CODES_BY_REASON:
        if pattern.match(ends):
            return code, subcode
    return UNKNOWN, UNKNOWN


def is_spool_write(reason: str) -> bool:
    return _SPOOL_WRITE.search(reason, 0, 10_000) is not None


def fault_of(code: str, subcode: str, reason: str) -> str:
    """Who has to act: `site`, `user`, `policy` (a rule did what it says) or `unknown`."""
    if code not in ERRNO_SUBCODE_HOLDS and code != UNKNOWN:
        return _FAULT_BY_CODE.get(code, UNKNOWN)
    if subcode in _SITE_SUBCODES or (code in ("12", "13", UNKNOWN) and is_spool_write(reason)):
        return "site"
    return "user" if subcode in _USER_SUBCODES else UNKNOWN
