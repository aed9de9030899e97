"""Puts one trouble into words: what broke, where, whom it hit, what it cost and what to do."""

import re
from collections.abc import Iterator
from statistics import median
from zlib import crc32

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import (
    ACCESS_POINT,
    ENDPOINT,
    NODE,
    NODE_LOST,
    PLANNED,
    POLICY,
    RECONNECTS,
    SHARED,
    UNCLEAR,
    USER,
    cause_of,
    direction_of,
    is_own_ending,
)
from htcondor_exporter.condor import codes
from htcondor_exporter.condor.names import is_address
from htcondor_exporter.detectors.finding import (
    MAX_EVIDENCE,
    Culprit,
    Finding,
    duration,
    listing,
    plural,
    size,
    times,
    typical,
)
from htcondor_exporter.detectors.troubles import MANY, Top, Trouble
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import INFO, SEVERITIES, WARNING, Fault
from htcondor_exporter.runs.record import EVICTION, EXCEPTION, FAILED, HOLD, NOT_STARTED, REMOVED, SUCCEEDED
from htcondor_exporter.storage.history import History

_BY_SIDE = {
    NODE: FAULTS["bad_node"],
    ENDPOINT: FAULTS["bad_endpoint"],
    ACCESS_POINT: FAULTS["bad_access_point"],
    SHARED: FAULTS["shared_failure"],
    USER: FAULTS["user_failures"],
}
_BY_OUTCOME = {
    HOLD: FAULTS["hold"],
    EVICTION: FAULTS["eviction"],
    EXCEPTION: FAULTS["shadow_death"],
    NOT_STARTED: FAULTS["start_refused"],
    FAILED: FAULTS["job_failed"],
    REMOVED: FAULTS["removed"],
}
_NOUNS = {HOLD: "hold", EVICTION: "eviction", EXCEPTION: "shadow exception", REMOVED: "removal"}
_NOUNS |= {FAILED: "failed run", NOT_STARTED: "refused start"}
_DIRECTIONS = {12: "output", 13: "input"}
_SHOWN = 3
_HOUR = 3600
_PLAIN_NAME = re.compile(r"\w[\w.-]*", re.ASCII)


class Telling:
    def __init__(self, trouble: Trouble, history: History, now: float) -> None:
        self._trouble, self._history, self._now = trouble, history, now
        self._side, self._token, self._outcome = trouble.side, trouble.token, trouble.outcome
        self._jobs, self._nodes, self._users = (trouble.tops[name] for name in ("job", "execute_host", "owner"))
        self._samples = [run for run in trouble.samples if wording.blame_of(run)[1] == self._token]
        # A cause keeps the words of the side that its text names, whoever turned out to be at fault.
        self._named_side = cause_of(self._samples[0]).side if self._samples else self._side
        self._words = wording.words_of(self._token, self._named_side)
        self._limit = run_limit(trouble.spread) if self._outcome == EVICTION and self._side == POLICY else 0
        self._output_lost = trouble.output_lost if self._side == POLICY else 0
        most = self._jobs.leaders[0][1] if self._jobs.leaders else 0
        self._loop = most if most >= FAULTS["job_loop"].threshold and self._side != PLANNED else 0
        self._compared = self._comparison()

    def finding(self) -> Finding:
        trouble, kind, measures = self._trouble, self._kind(), list(self._measures())
        severity = (
            INFO
            if self._side == PLANNED
            else min([INFO, *(severity for _, severity in measures)], key=SEVERITIES.index)
        )
        lines = dict.fromkeys(line for run in trouble.samples[:2] + trouble.samples[-1:] for line in run.evidence[-6:])
        finding = Finding(kind.kind, severity, self._title(True), self._summary(True), self._advice(), self._likely())
        finding.count, finding.first, finding.last = trouble.count, trouble.first, trouble.last
        finding.times = [ended for ended, _ in trouble.spread]
        finding.lost_seconds, finding.lost_bytes = trouble.lost_seconds, trouble.lost_bytes
        finding.evidence = sorted(list(lines)[:MAX_EVIDENCE], key=lambda line: (line.file, line.number))
        finding.jobs = self._jobs.names
        finding.culprits = list(self._culprits())
        whose = trouble.who
        if self._side in (USER, UNCLEAR) and whose not in ("", MANY):  # A subject does not spell out a user's name.
            whose = f"{crc32(whose.encode(errors='replace')):08x}"
        finding.subject = trouble.subject if trouble.subject.endswith(whose) else f"{trouble.subject}:{whose}"
        finding.covers = [name for name in dict(measures) if name != kind.kind]
        finding.public = self._title(False), self._summary(False)
        return finding

    def _kind(self) -> Fault:
        if self._token in RECONNECTS:
            return FAULTS["reconnect_failed"]
        if self._token == "removed_by_policy":
            return FAULTS["removed_by_policy"]
        if self._outcome in (HOLD, EXCEPTION):
            return _BY_OUTCOME[self._outcome]
        if self._side in _BY_SIDE and self._side != USER:
            return _BY_SIDE[self._side]
        if self._outcome == FAILED and self._is_about_loops():
            return FAULTS["job_loop"]
        return _BY_OUTCOME[self._outcome]

    def _is_about_loops(self) -> bool:
        mostly = self._trouble.count >= FAULTS["job_loop"].threshold * self._jobs.distinct
        return bool(self._loop) and mostly and self._side in (USER, UNCLEAR, POLICY)

    def _measures(self) -> Iterator[tuple[str, str]]:
        """Each kind of fault that it is a case of, and how serious it is as such."""
        trouble, count = self._trouble, self._trouble.count
        holds = trouble.outcomes[HOLD] if self._side != PLANNED else 0
        for fault, amount in (
            (_BY_SIDE.get(self._side), count),
            (FAULTS["site_holds"], trouble.site_holds if self._side != USER else 0),
            (FAULTS["hold_storm"], holds),
            (FAULTS["bytes_discarded"], trouble.lost_bytes),
            (FAULTS["run_time_lost"], trouble.lost_seconds if self._outcome != REMOVED else 0),
            (FAULTS["eviction"], self._output_lost),
            (FAULTS["run_limit"], count if self._limit else 0),
            (FAULTS["reconnect_failed"], count if self._token in RECONNECTS else 0),
            (FAULTS["removed_by_policy"], count if self._token == "removed_by_policy" else 0),
            (FAULTS["shadow_death"], trouble.outcomes[EXCEPTION] if self._side != USER else 0),
            (FAULTS["start_refused"], trouble.outcomes[NOT_STARTED]),
            # The retries that a submit file usually asks for are planned work.
            (FAULTS["job_loop"], self._loop / (2 if self._outcome == FAILED else 1)),
        ):
            if fault and amount:
                yield fault.kind, fault.severity_of(amount)
        if self._side == UNCLEAR and self._outcome not in (FAILED, NOT_STARTED) and self._token != "not_executed":
            yield _BY_OUTCOME[self._outcome].kind, WARNING if self._token == "held" or count >= _SHOWN else INFO
        elif self._side == UNCLEAR and self._jobs.distinct >= FAULTS["start_refused"].threshold:
            yield _BY_OUTCOME[self._outcome].kind, WARNING
        surge = FAULTS["site_hold_surge"]
        if trouble.site_holds >= surge.threshold and self._side != USER:
            span = min(trouble.first, trouble.last - _HOUR), trouble.last
            [(runs,)] = self._history.rows("SELECT count(*) FROM runs WHERE ended BETWEEN ? AND ?", span)
            if trouble.site_holds >= surge.share * runs:
                yield surge.kind, surge.severity

    def _title(self, names: bool) -> str:
        trouble, side = self._trouble, self._side
        noun = "failed reconnect" if self._token in RECONNECTS else _NOUNS[self._outcome]
        counted = plural(trouble.count, noun if len(trouble.outcomes) == 1 else "failed run")
        own = is_own_ending(self._token)
        cause = wording.ending(self._token) if own else self._words.why.partition(",")[0]
        cause = f"{'the jobs' if self._jobs.distinct > 1 else 'the job'} {cause}" if own else cause
        if self._is_about_loops() and not self._limit:
            who = (
                f"Job {self._jobs.names[0]} keeps" if self._jobs.distinct == 1 else f"{self._jobs.distinct:,} jobs keep"
            )
            counted = f"{who} {'being held and released' if self._outcome == HOLD else 'starting over'}"
        elif side == NODE or (side == UNCLEAR and self._nodes.distinct == 1 and trouble.count > 1):
            counted += f" on {_one_or_many(self._nodes, 'node')}" if self._nodes.distinct else ""
        elif side == ENDPOINT and trouble.tops["endpoint"].distinct:
            counted += f" because of {_one_or_many(trouble.tops['endpoint'], 'server')}"
        elif side == SHARED:
            counted += " across the pool"
        elif side == USER and self._users.distinct and (names or self._users.distinct > 1):
            counted += f" of {_one_or_many(self._users, 'user')}"
        if self._limit:
            return f"{counted} at a limit of {duration(self._limit)}"
        counted += " with no output" if self._output_lost else ""
        if trouble.subject.endswith(":other"):
            return f"{counted}, for many causes"
        return f"{counted}: {cause or 'cause not logged'}"

    def _summary(self, names: bool) -> str:
        details = [run.detail for run in self._samples]
        sentences = (
            self._what(),
            wording.particulars(self._token, details) if names and self._side != PLANNED else "",
            self._other_causes(),
            self._whom(names),
            self._repeats(),
            self._compared,
            self._length(),
            self._cost(),
        )
        return " ".join(filter(None, sentences))

    def _what(self) -> str:
        trouble, jobs, why = self._trouble, self._jobs, self._words.why
        if len(trouble.outcomes) == 1:
            why = wording.why_of(self._token, self._named_side, self._outcome)
        count = trouble.count
        who = f"Job {jobs.names[0]}" if jobs.distinct == 1 else f"{jobs.distinct:,} jobs" if jobs.distinct else "A job"
        often = "" if count == jobs.distinct > 1 else f" {times(count)}"
        if len(trouble.outcomes) > 1 or (self._outcome == FAILED and len(trouble.tokens) > 1):
            mostly = f"they {wording.ending(self._token)}" if is_own_ending(self._token) else ""
            because = ": ".join(filter(None, (mostly, why)))
            return f"{who} ended badly{often}" + (f", most often because {because}." if because else ".")
        if self._outcome == FAILED:
            often = f",{often}" if count > 1 and often else ""
            return f"{who} {wording.ending(self._token)}{often}" + (f": {why}." if why else ".")
        verb = "disconnected" if self._token in RECONNECTS else wording.VERBS.get(self._outcome, "interrupted")
        said = f"{who} {'were' if jobs.distinct > 1 else 'was'} {verb}{often}{self._numbers()}"
        if why:
            said += (
                f" because {why}{self._transfer()}{' after ACL errors' if trouble.acl_errors else ''}{self._errno()}"
            )
        if self._output_lost:
            said += f"{',' if why else ''} and no output came back" + (
                f" from {self._output_lost:,}" if self._output_lost < count else ""
            )
        return f"{said}."

    def _numbers(self) -> str:
        trouble, said = self._trouble, []
        pairs = [pair for pair in trouble.codes if pair[0] is not None]
        if len({code for code, _ in pairs}) == 1:
            code, subcode = pairs[0]
            name = codes.HOLD_NAMES.get(str(code)) or codes.VACATE_NAMES.get(str(code), "")
            direction = direction_of(self._samples[0].detail) if self._samples else ""
            if code in _DIRECTIONS and direction and direction != _DIRECTIONS[code]:
                name = f"as a release before 9.12 gives for {direction} too"
            number = f"{code}/{subcode}" if subcode and len(pairs) == 1 else code
            said.append(f"code {number} {name}".strip())
        elif not pairs and self._outcome == HOLD:
            said.append("code not logged")
        if len(statuses := [status for status in trouble.statuses if status]) == 1 and statuses[0] != "signal":
            said.append(f"shadow status {statuses[0]}")
        return f" ({', '.join(said)})" if said else ""

    def _transfer(self) -> str:
        """For a cause whose own words do not say which way the files went."""
        if not self._samples or any(word in self._words.why for word in ("input", "output", "spool")):
            return ""
        run = self._samples[0]
        direction = direction_of(run.detail, run.transfer) or _DIRECTIONS.get(run.code or 0)
        return f", in the transfer of {direction} files" if direction else ""

    def _errno(self) -> str:
        found = {wording.errno_words(self._token, run.code, run.subcode, run.detail) for run in self._samples}
        return f" ({found.pop()})" if len(found) == 1 and "" not in found else ""

    def _other_causes(self) -> str:
        tokens = self._trouble.tokens
        if len(tokens) == 1:
            return ""
        return f"By cause: {_counted(Top(len(tokens), tuple(tokens.most_common(_SHOWN))))}."

    def _whom(self, names: bool) -> str:
        tops, said = self._trouble.tops, []
        for column, noun in (
            ("owner", "user"),
            ("cluster", "cluster"),
            ("execute_host", "node"),
            ("endpoint", "server"),
        ):
            top = tops[column]
            if column == "owner" and not names:
                said += [f"It hit {plural(top.distinct, noun)}."] if top.distinct > 1 else []
            elif top.distinct and (column != "cluster" or self._jobs.distinct > 1):
                said.append(f"{noun.capitalize()}{'s' if top.distinct > 1 else ''}: {_counted(top)}.")
        return " ".join(said)

    def _repeats(self) -> str:
        if not self._loop:
            return ""
        job, several = self._jobs.names[0], self._jobs.distinct > 1
        if self._outcome == HOLD:
            again = "Something keeps releasing"
            return f"{again} job {job}, which was held {times(self._loop)}." if several else f"{again} it."
        return f"Job {job} alone ended like this {times(self._loop)}." if several else ""

    def _comparison(self) -> str:
        trouble, rows = self._trouble, self._history.rows
        if self._side not in (NODE, UNCLEAR) or self._nodes.distinct != 1 or trouble.count < _SHOWN:
            return ""
        span, node = (trouble.first, trouble.last), self._nodes.names[0]
        [(there,)] = rows("SELECT count(*) FROM runs WHERE execute_host = ? AND ended BETWEEN ? AND ?", (node, *span))
        said = f"That is {trouble.count:,} of the {there:,} runs on the node in that time"
        fine = 0
        if clusters := trouble.tops["cluster"].names:
            [(fine,)] = rows(
                "SELECT count(*) FROM runs WHERE ended BETWEEN ? AND ? "
                f"AND +cluster IN ({', '.join('?' * len(clusters))}) AND outcome = ? AND execute_host != ?",
                (trouble.first, min(self._now, trouble.last + _HOUR), *map(int, clusters), SUCCEEDED, node),
            )
        if fine:
            return f"{said}, while {plural(fine, 'run')} of the same clusters succeeded on other nodes."
        return f"{said}." if self._side == NODE else ""

    def _length(self) -> str:
        spans = [seconds for _, seconds in self._trouble.spread if seconds is not None]
        if self._limit:
            return f"The runs were evicted after {duration(self._limit)}, nearly to the same length."
        if spans and min(spans) >= 60 and (span := typical(spans)):
            return f"{'Each' if self._trouble.count > 1 else 'The'} run had lasted {span}."
        quick = self._outcome == FAILED and len(spans) >= _SHOWN and max(spans) <= 10
        return "They ended within seconds of starting." if quick else ""

    def _cost(self) -> str:
        trouble = self._trouble
        lost = [f"{size(trouble.lost_bytes)} of output"] if trouble.lost_bytes else []
        if trouble.lost_seconds:
            cores = trouble.lost_core_seconds
            more = f" ({plural(round(cores / _HOUR), 'core-hour')})" if cores >= trouble.lost_seconds + _HOUR else ""
            lost.append(f"{duration(trouble.lost_seconds)} of run time{more}")
        return f"Lost: {' and '.join(lost)}." if lost else ""

    def _likely(self) -> str:
        side, moved = self._side, self._side != self._named_side
        if self._trouble.acl_errors and self._token == "spool_write":
            return "Setting the folder's ACL failed, so the folder that receives the output was never made."
        if self._limit:
            return "A limit on run time ends them, so a job that needs longer will never finish."
        if self._output_lost:
            return "By default, output is only transferred when a job exits by itself."
        if side == NODE and moved:
            reach = "cannot reach a server that the others can" if self._named_side == ENDPOINT else "is at fault"
            return f"The node {reach}: the same jobs do well on other nodes."
        if side == USER and moved:
            return "The jobs are at fault: they fail in this way wherever they run, or where other jobs do well."
        if side == SHARED:
            return "Something that all the jobs share was broken: no one node or user explains it."
        if side == UNCLEAR and self._compared:
            return "The node is suspect, but so few failures may be chance."
        if side == UNCLEAR and self._jobs.distinct >= _SHOWN and self._token != "held":
            return "The logs cannot tell whether the jobs or the nodes are at fault: too few other runs compare."
        if side == ACCESS_POINT and self._nodes.distinct:
            return "The fault is on the access point. The execute nodes only report it."
        return ""

    def _advice(self) -> str:
        side, said = self._side, [wording.advice_of(self._token, self._named_side, self._outcome == HOLD)]
        if self._limit:
            said = [FAULTS["run_limit"].advice]
        if self._output_lost:
            said = [*said[: bool(self._limit)], FAULTS["eviction"].advice]
        if side == NODE and self._named_side != NODE:
            said = [FAULTS["bad_node"].advice]
            if self._named_side == ENDPOINT or self._token == "dns":
                said = [
                    FAULTS["bad_node"].advice.partition(" The failed")[0],
                    "Check its name service, proxy, firewall and certificates.",
                ]
            elif self._token == "SIGILL":
                said = [self._words.advice]
        elif side == NODE and self._trouble.count >= _SHOWN and self._token not in NODE_LOST:
            said.append(FAULTS["bad_node"].advice.partition(" The failed")[0])
        elif side == SHARED:
            said = [FAULTS["shared_failure"].advice, *said[: not is_own_ending(self._token)]]
        elif side == USER and self._named_side == NODE:
            said = ["Tell the user: their jobs bring this on each node. Check request_disk and request_memory first."]
        if self._loop and side in (USER, UNCLEAR, POLICY) and self._outcome in (HOLD, FAILED):
            bound = (
                "NumHolds in periodic_release or SYSTEM_PERIODIC_RELEASE" if self._outcome == HOLD else "max_retries"
            )
            said.append(f"Bound the repeats with {bound}; `condor_rm JOB` ends them now.")
        return self._filled_in(" ".join(said))

    def _filled_in(self, advice: str) -> str:
        """Commands name the one job, cluster or node that it is about, if that is safe to paste into a shell."""
        for word, column in (("JOB", "job"), ("CLUSTER", "cluster"), ("HOST", "execute_host")):
            top = self._trouble.tops[column]
            name = top.names[0] if top.distinct == 1 else ""
            if _PLAIN_NAME.fullmatch(name) and not (word == "HOST" and is_address(name)):
                advice = re.sub(rf"(?<= ){word}(?=[ `])", name, advice)
        return advice

    def _culprits(self) -> Iterator[Culprit]:
        """Only who is to blame. The summary names whom it hit."""
        column = {NODE: "execute_host", USER: "owner", ENDPOINT: "endpoint"}.get(self._side)
        for name, count in self._trouble.tops[column].leaders if column else ():
            yield Culprit(self._side, name, count)


def run_limit(runs: list[tuple[int, int | None]]) -> int:
    """The length at which most of these runs, given by their ends and lengths, were cut off. 0 if there is none."""
    timed = [(ended, seconds) for ended, seconds in runs if seconds and seconds >= 15]
    if len(timed) < FAULTS["run_limit"].threshold:
        return 0
    alike: list[tuple[int, int]] = max(
        ([run for run in timed if 0 <= run[1] - low <= max(6, low * 0.03)] for _, low in timed), key=len
    )
    if len(alike) < max(FAULTS["run_limit"].threshold, len(runs) / 2):
        return 0
    length, ends = int(median(seconds for _, seconds in alike)), [ended for ended, _ in alike]
    # Jobs that started together and lost their node together have one length too, but seldom a round one.
    whole_hours = length >= _HOUR - 60 and (length + 60) % _HOUR <= 180
    return length if whole_hours or max(ends) - min(ends) > max(12, length * 0.06) else 0


def _one_or_many(top: Top, noun: str) -> str:
    return top.names[0] if top.distinct == 1 else plural(top.distinct, noun)


def _counted(top: Top) -> str:
    if top.distinct == 1:
        return top.names[0]
    shown = [f"{name} ({count:,})" if top.leaders[0][1] > 1 else name for name, count in top.leaders[:_SHOWN]]
    return listing([*shown, f"{top.distinct - _SHOWN:,} more"] if top.distinct > _SHOWN else shown)
