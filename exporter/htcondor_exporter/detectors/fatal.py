"""What a fatal error says, and which deaths it goes with."""

import re
from typing import NamedTuple

from htcondor_exporter.condor.codes import ERRNO_TEXT
from htcondor_exporter.condor.lognames import DAGMAN, FILE_NAMES, OTHER, SHADOW
from htcondor_exporter.detectors.situation import Situation, near, overlap
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.phrases import private, quoted

STACK_DUMP = "stack_dump"  # A kind of error that is only counted, and has no fault.
_LAST_WORDS_SECONDS = 60  # Writing a core file can take this long.
_LEAD_SECONDS = 10
_NAMES = {OTHER: "daemon", DAGMAN: "DAGMan", "job_router": "job router", "shared_port": "shared port daemon"}
_HEADER = re.compile(r"^(?:.{0,24}?\d\d:\d\d:\d\d\S*|\(?\d{9,10}\S*) +(?:[(\[][^ ]* )*")
_MISSING_PIPE = re.compile(r"error opening watchdog pipe (/\S*)/[^/ ]+: No such file")
_MAKE_FOLDER = (
    "Check that the procd's folder exists and belongs to condor, with `ls -ld {{ folder }}`. Under /run it must be "
    "made anew at each boot."
)
_ERRNO = re.compile(r"errno[ =:]+(\d+)")
_SETTING = re.compile(
    r"(?:Syntax error in|Error parsing|(?:ERROR: )?Failed to parse|Can't define"
    r"|Invalid (?:expression|configuration|result \([^)]*\)) for) ([A-Z][A-Z\d_.]{2,63})\b"
    r"|([A-Z][A-Z\d_.]{2,63}) (?:in the condor configuration|not defined|must be defined)"
)


class _Meaning(NamedTuple):
    pattern: str  # Searched for in the message, and then " in " and the source file.
    advice: str
    likely: str = ""
    kind: str = ""  # The fault that it is a case of.


_MEANINGS = (
    _Meaning(
        r"DISCARD_SESSION_KEYRING_ON_STARTUP=True errno=122|Unable to create new session keyring",
        FAULTS["keyring_quota"].advice,
        "The kernel's quota of keys is used up. Error 122 is worded as a disk quota, but no disk is involved.",
        "keyring_quota",
    ),
    _Meaning(
        r"^Failed DISCARD_SESSION_KEYRING_ON_STARTUP",
        "Allow the keyctl call in the container's or SELinux's rules, or set DISCARD_SESSION_KEYRING_ON_STARTUP to "
        "False, which lets jobs see the keys of whoever started HTCondor.",
        "The kernel refused the master a new keyring.",
    ),
    _Meaning(
        r"errno[ =:]+28\b", "Free space on the disk that holds the file that it could not write.", "", "disk_full"
    ),
    _Meaning(r"errno[ =:]+122\b", "Raise the disk quota on the file that it could not write, or delete files there."),
    _Meaning(
        r"errno[ =:]+(?:5|30|116)\b|on a stale NFS mount",
        "Check the disk or the mount that holds the file, and read the kernel's log.",
        "A file system failed, turned read-only or lost its server.",
    ),
    _Meaning(
        r"^Ran out of system resources",
        "Compare `condor_config_val -dump SLOT_TYPE` with the cores, memory, disk and GPUs that the node has.",
        "The slots in its configuration add up to more than the node has.",
        "bad_config",
    ),
    _Meaning(
        r"^Must have the path to \w+ defined",
        "Correct the name in DAEMON_LIST, or give that daemon's program in a setting of the same name.",
        kind="bad_config",
    ),
    _Meaning(
        r"^cannot chdir to dir",
        "Make the folder that `condor_config_val LOG` names, and give it to condor.",
        kind="bad_config",
    ),
    _Meaning(
        r"^User credentials unavailable after",
        "Check that the credential monitor (credmon) runs, and read its log.",
        kind="credmon",
    ),
    _Meaning(
        r"^Could not initiate file transfer",
        "Check that this node can reach the address that the access point advertises, and the firewall on its port.",
        "The starter could not connect to the access point.",
    ),
    _Meaning(
        r"^Can no longer talk to condor_starter| in (?i:NTsenders|NTreceivers)\.\w+$",
        "Look at the network link between the starter and the shadow (firewalls, dropped connections), "
        "and at the load on the submit host.",
        "The link between starter and shadow broke, or a call over it timed out (after 300 s).",
    ),
    _Meaning(
        r"corrupt log record|^JOB QUEUE DAMAGED",
        "Stop the schedd, copy job_queue.log in the spool, and repair the record that is named.",
        "The job queue log was damaged, often by a full disk or a power cut.",
        "job_queue_corrupt",
    ),
    _Meaning(r"ProcD", "Read ProcLog, and look for what killed the procd or keeps it from starting.", "", "procd"),
    _Meaning(
        r"^Can't get lock on|^file_lock\(",
        "See whether a master runs with `pgrep -a condor_master`. If none does, put LOCK on a local disk.",
        "Another master holds the lock, or its file system has no locks.",
    ),
    _Meaning(
        r"^Failed to (?:bind|listen)|^BindAnyCommandPort",
        "`ss -ltnp` names the program that holds the port. If none does, compare NETWORK_INTERFACE with `ip address`.",
        "Another program has the port, or the address is not one of this host's.",
        "no_free_ports",
    ),
    _Meaning(
        r"^Unwilling or unable to try IPv4 or IPv6|^validate_network_interfaces:",
        "Compare `condor_config_val -verbose ENABLE_IPV4 ENABLE_IPV6 NETWORK_INTERFACE` with `ip address`.",
        "Its configuration allows no address that this host has.",
        "bad_config",
    ),
    _Meaning(
        r"^FAILED TO SEND INITIAL KEEP ALIVE",
        "Check that the master's address in MasterLog is right, and that the master lets its own daemons in.",
        "It could not reach its master, as when HTCondor starts before the network is up.",
    ),
    _Meaning(
        r"^According to .* the SPOOL directory",
        "Run the release of HTCondor that last wrote the spool, or a later one.",
        "The spool was written by another release of HTCondor.",
    ),
    _Meaning(
        r"^Failed to start local listener|^SharedPortEndpoint: Failed to create shared|DAEMON_SOCKET_DIR",
        "Check that DAEMON_SOCKET_DIR has a short path, and that condor can write there.",
        "It could not make its socket for the shared port.",
    ),
    _Meaning(r"errno[ =:]+(?:12|23|24)\b", FAULTS["out_of_resources"].advice, kind="out_of_resources"),
    _Meaning(
        r"errno[ =:]+13\b",
        "Check that condor may use the file and each folder above it, and look for denials by SELinux or AppArmor.",
    ),
    _Meaning(
        r"^(?:Out of memory|Memory error)",
        "Compare the daemon's size with the host's memory and the limits of its service.",
        kind="out_of_resources",
    ),
)


def log_of(daemon: str) -> str:
    return "the DAG's dagman.out" if daemon == DAGMAN else FILE_NAMES.get(daemon, "its log")


def name_of(daemon: str) -> str:
    """As it reads in a sentence."""
    return _NAMES.get(daemon, daemon)


class Fatal:
    """What an EXCEPT says, and what follows from that and from the errors just before it."""

    def __init__(self, situation: Situation, error: Observation) -> None:
        self.daemon, self.file, line = error.subject
        self.message = error.facts.get("message", "")
        self.assertion = self.message.startswith("Assertion ERROR")
        text = f"{self.message} in {self.file}"
        meaning = next((each for each in _MEANINGS if re.search(each.pattern, text)), None)
        self.where = f"{self.file} at line {line}"
        if (errno := _ERRNO.search(self.message)) and errno[1] in ERRNO_TEXT:
            misleading = meaning and meaning.kind == "keyring_quota"
            self.where += f" with errno {errno[1]}" + ("" if misleading else f" ({ERRNO_TEXT[errno[1]]})")
        self.said = private(f": {quoted(self.message[:300])}" if self.message else "")
        self.likely, self.why = "", ""
        self.advice = f"Fix what the message names; the lines before it in {log_of(self.daemon)} say what led up to it."
        if self.assertion:
            self.advice = (
                f"Read the lines before it in {log_of(self.daemon)} for what led up to it. A failed assertion is "
                "usually a bug in HTCondor: see whether a later release mends it, or report it with those lines."
            )
        if setting := _SETTING.match(self.message):
            name = setting[1] or setting[2]
            self.where += f", because the setting {name} in its configuration is invalid"
            self.advice = f"`condor_config_val -verbose {name}` gives the setting's file and line. Fix it there."
            self.why = "bad_config"
        elif meaning:
            self.advice, self.likely, self.why = meaning.advice, meaning.likely, meaning.kind
        self.before = _just_before(situation, error)
        if said := [each for each in self.before if each.lines and each.lines[-1] not in error.lines]:
            first = said[0].lines[0] if said[0].first >= error.first - _LEAD_SECONDS else said[0].lines[-1]
            self.said += private(f". Just before, it logged {quoted(_HEADER.sub('', first.text, 1)[:300])}")
            fault = situation.faults.get(said[0].subject[0]) if said[0].kind == ERROR else None
            if fault and fault.stops_daemons and not self.why:
                self.why, self.advice = fault.kind, situation.advice(fault.advice, daemon=self.daemon)
            if folder := _MISSING_PIPE.search(first.text):
                self.advice = private(situation.advice(_MAKE_FOLDER, folder=folder[1]), self.advice)
        self.covers = [self.why] if self.why else []


def _just_before(situation: Situation, fatal: Observation) -> list[Observation]:
    """The errors that the same process logged in its last moments and at no other time, the earliest first."""
    daemon = fatal.subject[0]
    known = (error for error in situation.seen(ERROR) if error.subject[1] == daemon and error.subject[0] != STACK_DUMP)
    found = []
    for error in (*known, *situation.seen("unknown", daemon)):
        if not overlap(error, fatal, _LEAD_SECONDS) or (daemon == SHADOW and set(error.pids).isdisjoint(fatal.pids)):
            continue
        times = [at for at in error.times if fatal.count <= len(fatal.times) or at >= fatal.times[0]]
        if times and len(near(times, fatal.times, _LEAD_SECONDS, 0)) == len(times):
            found.append(error)
    return sorted(found, key=lambda error: (error.first, [line.number for line in error.lines[:1]]))


def last_words(errors: list[Observation], deaths: Observation) -> list[Observation]:
    """The fatal errors or dumps that came just before these deaths, the commonest first."""

    def shared(error: Observation) -> int:
        if len(error.times) < error.count and error.first <= deaths.last < error.times[0]:
            return int(error.first >= deaths.first - _LAST_WORDS_SECONDS)
        by_pid = len(set(error.pids) & set(deaths.pids))
        if error.pids and deaths.pids and max(error.count, deaths.count) <= len(deaths.pids) and not by_pid:
            return 0
        return len(near(error.times, deaths.times, _LAST_WORDS_SECONDS, 2)) or by_pid

    return sorted(filter(shared, errors), key=shared, reverse=True)
