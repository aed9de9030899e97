"""Findings for the known error messages that no other finding accounts for."""

from collections.abc import Iterator

from htcondor_exporter.faults import finding as words
from htcondor_exporter.faults.fault import CRITICAL, INFO, WARNING
from htcondor_exporter.faults.finding import Finding, Incidents

# A kind of error, its severity, what the daemon did, and what to try. Healthy pools log the other kinds.
_MEANINGS = {
    "disk_full": (CRITICAL, "ran out of disk space", "Free space where the line says; see `df` and `df -i`."),
    "spooling": (CRITICAL, "could not stage a job's files", "Read the SchedLog lines just before it."),
    "job_queue_corrupt": (WARNING, "met a corrupt record in its queue log", "Copy job_queue.log before any repair."),
    "authentication": (
        WARNING,
        "failed to authenticate a peer",
        "Run `condor_ping -verbose WRITE` from the peer; check its token, its certificate and both clocks.",
    ),
    "permission_denied": (
        WARNING,
        "refused a peer permission",
        "If the peer belongs to the pool, add it to the ALLOW_ setting that the line names.",
    ),
    "windows_acl": (WARNING, "could not set a Windows ACL", "Check who owns the folder, and the service's rights."),
    "procd": (WARNING, "lost contact with the procd", "Read ProcLog. During a shutdown this is harmless."),
    "windows_account": (INFO, "could not manage a Windows run account", "Check the rights of the condor service."),
    "log_rotation": (INFO, "could not rotate its log", "Find the program that holds the log open."),
}


def known_errors(incidents: Incidents) -> Iterator[Finding]:
    for kind, (severity, what, advice) in _MEANINGS.items():
        for error in incidents.take("error", kind):
            title = f"The {error.subject[1]} {what}"
            finding = Finding(kind, severity, title, f"{title} ({words.plural(error.count, 'line')}).", advice)
            yield finding.based_on(error)


def leftovers(incidents: Incidents) -> Iterator[str]:
    for error in incidents.take("error", "other"):
        where = f", first at {error.lines[0].file}:{error.lines[0].number}" if error.lines else ""
        marked = f"{words.plural(error.count, 'line')} marked ERROR by the {error.subject[1]}"
        yield f"{marked} matched no known fault{where}. Healthy pools log some too."
