"""What a fatal error says, and which deaths it goes with."""

import re

from htcondor_exporter.condor.codes import ERRNO_TEXT
from htcondor_exporter.condor.lognames import DAGMAN, FILE_NAMES
from htcondor_exporter.detectors.situation import near
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.phrases import private, quoted

_LAST_WORDS_SECONDS = 60  # Writing a core file can take this long.
_SHADOW_CALLS = re.compile(r"(?i)NTsenders|NTreceivers")
_ERRNO = re.compile(r"errno[ =:]+(\d+)")
_SETTING = re.compile(
    r"(?:Syntax error in|Error parsing|(?:ERROR: )?Failed to parse|Can't define"
    r"|Invalid (?:expression|configuration|result \([^)]*\)) for) ([A-Z][A-Z\d_.]{2,63})\b"
    r"|([A-Z][A-Z\d_.]{2,63}) (?:in the condor configuration|not defined|must be defined)"
)


def log_of(daemon: str) -> str:
    return "the DAG's dagman.out" if daemon == DAGMAN else FILE_NAMES.get(daemon, "its log")


class Fatal:
    """What an EXCEPT says, and what follows from that."""

    def __init__(self, error: Observation) -> None:
        self.daemon, self.file, line = error.subject
        self.message = error.facts.get("message", "")
        self.assertion = self.message.startswith("Assertion ERROR")
        errno = found[1] if (found := _ERRNO.search(self.message)) and found[1] in ERRNO_TEXT else ""
        self.where = f"{self.file} at line {line}" + (f" with errno {errno} ({ERRNO_TEXT[errno]})" if errno else "")
        self.said = private(f": {quoted(self.message[:300])}" if self.message else "")
        self.likely, self.covers = "", []
        self.advice = f"Fix what the message names; the lines before it in {log_of(self.daemon)} say what led up to it."
        if setting := _SETTING.match(self.message):
            name = setting[1] or setting[2]
            self.where += f", because the setting {name} in its configuration is invalid"
            self.advice = f"`condor_config_val -verbose {name}` gives the setting's file and line. Fix it there."
            self.covers = ["bad_config"]
        elif errno == "28":
            self.advice = "Free space on the disk that holds the file that it could not write."
            self.covers = ["disk_full"]
        elif _SHADOW_CALLS.search(self.file) or self.message.startswith("Can no longer talk to condor_starter"):
            self.likely = "The link between starter and shadow broke, or a call over it timed out (after 300 s)."
            self.advice = (
                "Look at the network link between the starter and the shadow (firewalls, dropped connections), "
                "and at the load on the submit host."
            )
        elif "corrupt log record" in self.message:
            self.likely = "The job queue log was damaged, often by a full disk or a power cut."
            self.advice = "Stop the schedd, copy job_queue.log in the spool, and repair the record that is named."
            self.covers = ["job_queue_corrupt"]
        elif "ProcD" in self.message:
            self.advice = "Read ProcLog, and look for what killed the procd."
            self.covers = ["procd"]
        self.why = "".join(self.covers)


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
