"""Puts an episode of bad runs into words: what broke, where, whom it hit, what it cost and what to do."""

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
    direction_of,
    is_own_ending,
)
from htcondor_exporter.condor import codes
from htcondor_exporter.condor.names import SITE_PREFIX
from htcondor_exporter.detectors.bad_runs import FEW, BadRuns
from htcondor_exporter.detectors.commands import NO_JOB, names_for_advice
from htcondor_exporter.detectors.situation import Situation
from htcondor_exporter.faults import templates
from htcondor_exporter.observations.observation import JOB
from htcondor_exporter.phrases import duration, listing, plural, private, size, times, typical
from htcondor_exporter.records.record import EVICTION, EXCEPTION, FAILED, HOLD, NOT_STARTED, REMOVED

_NOUNS = {HOLD: "hold", EVICTION: "eviction", EXCEPTION: "shadow exception", REMOVED: "removal"}
_NOUNS |= {FAILED: "failed run", NOT_STARTED: "refused start"}
_DIRECTIONS = {12: "output", 13: "input"}
_HOUR = 3600
_MAX_CULPRITS, _MANY_NODES = 50, 10
_NODES, _USERS = "execute_host", "owner"
_TAKE_OUT = (
    "Take the node out with `condor_off -peaceful -startd -name {{ execute_host }}`, which lets its running jobs "
    "finish, and bring it back with `condor_on -startd -name {{ execute_host }}`."
)
_TAKE_ALL_OUT = (
    "Take the nodes out with `condor_off -peaceful -startd -name {{ execute_host }}`, which lets their running jobs "
    "finish. To bring them back, give the same names to condor_on."
)
_FIND_ERROR_FILE = "`condor_history {{ job }} -limit 1 -af Iwd Err` says where one job's error file is."


class JobText:
    def __init__(self, bad: BadRuns, situation: Situation, removed: int) -> None:
        """`removed`: so many of its jobs were held and have since been removed."""
        self._bad, self._seen, self._faults = bad, bad.seen, situation.faults
        self._source = situation.source
        self._side, self._token, self._outcome = bad.side, bad.token, bad.outcome
        self._jobs, self._job = bad.distinct(JOB), bad.seen.commonest(JOB)
        if self._job == NO_JOB:
            self._jobs, self._job = 0, ""
        self._words = wording.words_of(bad.token, bad.named_side)
        self._compared = self._comparison()
        self._removed = removed if bad.total(HOLD) else 0
        self._all_left = self._outcome == REMOVED or (
            self._removed > 0 and self._removed + self._finished() >= self._jobs
        )

    def title(self) -> str:
        bad, count, side = self._bad, self._seen.count, self._side
        noun = "failed reconnect" if self._token in RECONNECTS else _NOUNS[self._outcome]
        counted = plural(count, noun if bad.distinct("outcome") == 1 else "failed run")
        cause = self._words.why.partition(",")[0]
        if is_own_ending(self._token):
            cause = f"{'the jobs' if self._jobs > 1 else 'the job'} {wording.ending(self._token)}"
        if bad.is_about_loops and not bad.limit:
            who = f"Job {self._job} keeps" if self._jobs == 1 else f"{self._jobs:,} jobs keep"
            counted = f"{who} {'being held and released' if self._outcome == HOLD else 'starting over'}"
        elif side == NODE or (side == UNCLEAR and bad.distinct(_NODES) == 1 and count > 1):
            counted += f" on {self._one_or_many(_NODES, 'node')}" if bad.distinct(_NODES) else ""
        elif side == ENDPOINT and bad.distinct("endpoint"):
            counted += f" because of {self._one_or_many('endpoint', 'server')}"
        elif side == SHARED:
            counted += " across the pool"
        elif side == USER and bad.distinct(_USERS):
            whose = f" of {self._one_or_many(_USERS, 'user')}"
            counted += whose if bad.distinct(_USERS) > 1 else private(whose)
        if bad.limit:
            return f"{counted} at a limit of {duration(bad.limit)}"
        return f"{counted}{' with no output' if bad.output_lost else ''}: {cause or 'cause not logged'}"

    def summary(self) -> str:
        details = [run.detail for run in self._bad.samples] if self._side != PLANNED else []
        particulars = wording.particulars(self._token, details)
        causes = f"By cause: {self._counted('token')}." if self._bad.distinct("token") > 1 else ""
        rest = (causes, *self._whom(), self._repeats(), self._compared, self._length(), self._cost(), self._since())
        # A private sentence brings its own space.
        spaced = (text if text.startswith(private(" ")[:2]) else f" {text}" for text in rest if text)
        return self._what() + private(particulars and f" {particulars}") + "".join(spaced)

    def _what(self) -> str:
        bad, count, jobs, why = self._bad, self._seen.count, self._jobs, self._words.why
        if bad.distinct("outcome") == 1:
            why = wording.why_of(self._token, bad.named_side, self._outcome)
        who = f"Job {self._job}" if jobs == 1 else f"{jobs:,} jobs" if jobs else "A job"
        often = "" if count == jobs > 1 else f" {times(count)}"
        if bad.distinct("outcome") > 1 or (self._outcome == FAILED and bad.distinct("token") > 1):
            mostly = f"they {wording.ending(self._token)}" if is_own_ending(self._token) else ""
            because = ": ".join(filter(None, (mostly, why)))
            return f"{who} ended badly{often}" + (f", most often because {because}." if because else ".")
        if self._outcome == FAILED:
            often = f",{often}" if count > 1 and often else ""
            return f"{who} {wording.ending(self._token)}{often}" + (f": {why}." if why else ".")
        verb = "disconnected" if self._token in RECONNECTS else wording.VERBS.get(self._outcome, "interrupted")
        said = f"{who} {'were' if jobs > 1 else 'was'} {verb}{often}{self._numbers()}"
        if why:
            acl = " after ACL errors" if bad.total("acl_errors") else ""
            said += f" because {why}{self._transfer()}{acl}{self._errno()}"
        if lost := bad.output_lost:
            said += f"{',' if why else ''} and no output came back" + (f" from {lost:,}" if lost < count else "")
        return f"{said}."

    def _numbers(self) -> str:
        pairs, samples, said = self._bad.codes, self._bad.samples, []
        if len({code for code, _ in pairs}) == 1:
            code, subcode = pairs[0]
            name = codes.HOLD_NAMES.get(str(code)) or codes.VACATE_NAMES.get(str(code), "")
            direction = direction_of(samples[0].detail) if samples else ""
            if code in _DIRECTIONS and direction and direction != _DIRECTIONS[code]:
                name = f"as a release before 9.12 gives for {direction} too"
            number = f"{code}/{subcode}" if subcode and len(pairs) == 1 else code
            said.append(f"code {number} {name}".strip())
        elif not pairs and self._outcome == HOLD:
            said.append("code not logged")
        if len(statuses := list(self._seen.named("status"))) == 1 and statuses[0] != "signal":
            said.append(f"shadow status {statuses[0]}")
        return f" ({', '.join(said)})" if said else ""

    def _transfer(self) -> str:
        """For a cause whose own words do not say which way the files went."""
        if not self._bad.samples or any(word in self._words.why for word in ("input", "output", "spool")):
            return ""
        run = self._bad.samples[0]
        direction = direction_of(run.detail, run.transfer) or _DIRECTIONS.get(run.code or 0)
        return f", in the transfer of {direction} files" if direction else ""

    def _errno(self) -> str:
        found = {wording.errno_words(self._token, run.code, run.subcode, run.detail) for run in self._bad.samples}
        return f" ({found.pop()})" if len(found) == 1 and "" not in found else ""

    def _whom(self) -> list[str]:
        said = []
        for column, noun in ((_USERS, "user"), ("cluster", "cluster"), (_NODES, "node"), ("endpoint", "server")):
            distinct = self._bad.distinct(column)
            if column == _NODES and distinct > _MANY_NODES and self._side in (USER, ENDPOINT):
                said.append(f"They were spread over {distinct:,} nodes.")  # To name three would cast doubt on those.
            elif distinct and (column != "cluster" or self._jobs > 1):
                most = _MAX_CULPRITS if column == _NODES and self._side == NODE else FEW
                text = f"{noun.capitalize()}{'s' if distinct > 1 else ''}: {self._counted(column, most)}."
                unnamed = f" It hit {plural(distinct, noun)}." if distinct > 1 else ""
                said.append(private(f" {text}", unnamed) if column == _USERS else text)
        return said

    def _repeats(self) -> str:
        if not (loop := self._bad.loop):
            return ""
        if self._outcome == HOLD:
            which = f"job {self._job}, which was held {times(loop)}" if self._jobs > 1 else "it"
            return f"Something keeps releasing {which}."
        return f"Job {self._job} alone ended like this {times(loop)}." if self._jobs > 1 else ""

    def _comparison(self) -> str:
        count, facts = self._seen.count, self._seen.facts
        if self._side not in (NODE, UNCLEAR) or self._bad.distinct(_NODES) != 1 or count < FEW:
            return ""
        said = f"That is {count:,} of the {count + int(facts.get('there', 0)):,} runs on the node in that time"
        if fine := int(facts.get("elsewhere", 0)):
            return f"{said}, while {plural(fine, 'run')} of the same clusters succeeded on other nodes."
        return f"{said}." if self._side == NODE else ""

    def _length(self) -> str:
        spans = [seconds for _, seconds in self._bad.lengths if seconds is not None]
        if self._bad.limit:
            return f"The runs were evicted after {duration(self._bad.limit)}, nearly to the same length."
        if spans and min(spans) >= 60 and (span := typical(spans)):
            return f"{'Each' if self._seen.count > 1 else 'The'} run had lasted {span}."
        quick = self._outcome == FAILED and len(spans) >= FEW and max(spans) <= 10
        return "They ended within seconds of starting." if quick else ""

    def _cost(self) -> str:
        seconds, cores, discarded = map(self._bad.total, ("lost_seconds", "lost_core_seconds", "lost_bytes"))
        lost = [f"{size(discarded)} of output"] if discarded else []
        hours = plural(round(cores / _HOUR, 1 if cores < 10 * _HOUR else None), "core-hour")
        if seconds:
            lost.append(f"{duration(seconds)} of run time" + (f" ({hours})" if cores >= _HOUR / 2 else ""))
        elif cores >= _HOUR / 10:
            lost.append(hours)
        return f"Lost: {' and '.join(lost)}." if lost else ""

    def _finished(self) -> int:
        return int(self._seen.facts.get("finished", 0)) if self._bad.total(HOLD) else 0

    def _since(self) -> str:
        fates = (
            (self._finished(), "released, and {has} since succeeded"),
            (self._removed, "then removed from the queue"),
        )
        said = []
        for count, fate in (each for each in fates if each[0]):
            who = "It" if self._jobs == 1 else "All of them" if count >= self._jobs else f"{count:,} of them"
            said.append(f"{who} {'was' if count == 1 else 'were'} {fate.format(has='has' if count == 1 else 'have')}.")
        return " ".join(said)

    def likely(self) -> str:
        bad, side = self._bad, self._side
        moved = side != bad.named_side
        if bad.total("acl_errors") and self._token == "spool_write":
            return "Setting the folder's ACL failed, so the folder that receives the output was never made."
        if bad.limit:
            return "A limit on run time ends them, so a job that needs longer will never finish."
        if bad.output_lost:
            return "By default, output is only transferred when a job exits by itself."
        if side == NODE and bad.distinct(_NODES) > 1:
            return "The nodes have something in common: a rack, an image, a mount, or a change of configuration."
        if side == NODE and moved:
            reach = "cannot reach a server that the others can" if bad.named_side == ENDPOINT else "is at fault"
            return f"The node {reach}: the same jobs do well on other nodes."
        if side == USER and moved:
            return "The jobs are at fault: they fail in this way wherever they run, or where other jobs do well."
        if side == SHARED:
            return "Something that all the jobs share was broken: no one node or user explains it."
        if side == UNCLEAR and self._compared:
            return "The node is suspect, but so few failures may be chance."
        if side == UNCLEAR and self._jobs >= FEW and self._token not in ("held", "vanished"):
            return "The logs cannot tell whether the jobs or the nodes are at fault: too few other runs compare."
        if side == ACCESS_POINT and bad.distinct(_NODES):
            return "The fault is on the access point. The execute nodes only report it."
        return ""

    def advice(self) -> str:
        bad, side, faults = self._bad, self._side, self._faults
        detail = bad.samples[0].detail if bad.samples else ""
        said = [wording.advice_of(self._token, bad.named_side, self._outcome == HOLD, detail, self._all_left)]
        if bad.limit:
            said = [faults["run_limit"].advice]
        if bad.output_lost:
            said = [*said[: bool(bad.limit)], faults["eviction"].advice]
        several = bad.distinct(_NODES) > 1
        take_out = _TAKE_ALL_OUT if several else _TAKE_OUT
        if self._seen.commonest(_NODES).startswith(SITE_PREFIX):
            take_out = "Tell whoever runs that site, and keep jobs away from it meanwhile by their requirements."
        if side == NODE and bad.named_side != NODE:
            lack = (
                "the nodes' StarterLogs say what they lack" if several else "the node's StarterLogs say what it lacks"
            )
            said = [take_out, f"The failed jobs' error files and {lack}."]
            if bad.named_side == ENDPOINT or self._token == "dns":
                said = [take_out, "Check its name service, proxy, firewall and certificates."]
            elif self._token == "SIGILL":
                said = [self._words.advice]
        elif side == NODE and self._seen.count >= FEW and self._token not in NODE_LOST:
            said.append(take_out)
        elif side == SHARED:
            said = [faults["shared_failure"].advice, *said[: not is_own_ending(self._token)]]
        elif side == USER and bad.named_side == NODE:
            said = ["Tell the user: their jobs bring this on each node. Check request_disk and request_memory first."]
        if bad.loop and side in (USER, UNCLEAR, POLICY) and self._outcome in (HOLD, FAILED) and not self._all_left:
            release = "NumHolds in periodic_release or SYSTEM_PERIODIC_RELEASE"
            bound = release if self._outcome == HOLD else "max_retries"
            said.append(f"Bound the repeats with {bound}; `condor_rm {{{{ job }}}}` ends them now.")
        if self._outcome == FAILED and self._jobs > 1 and not bad.total("retried") and "error file" in said[-1]:
            said.append(_FIND_ERROR_FILE)
        advice = self._filled(" ".join(said), all_nodes=take_out in said)
        return advice if side != USER or bad.named_side == NODE or not advice else f"{self._for_the_owner()} {advice}"

    def _for_the_owner(self) -> str:
        """An operator cannot supply a user's file or mend their program."""
        owner = self._seen.commonest(_USERS)
        if self._bad.distinct(_USERS) == 1:
            return private(f"This is for {owner} to fix.", "This is for the owner to fix.")
        return "This is for the owners to fix." if owner or self._jobs > 1 else "This is for the owner to fix."

    def afterwards(self) -> str:
        """What the end of the fault leaves to do."""
        bad = self._bad
        if self._side == PLANNED or self._finished() >= self._jobs > 0:
            return ""
        if self._seen.subject[0] in (USER, POLICY, UNCLEAR) and not self._seen.recovered:
            return self.advice()  # Nothing shows that the jobs were changed, so it still applies to them.
        if bad.total(HOLD) and not self._all_left:
            return self._filled("Release the jobs that are still held with `{{ release }}`.")
        if bad.total(FAILED) and self._side != USER:
            return self._filled(
                "The jobs that failed have left the queue, unless they ask for retries, so their owners must submit "
                "them again. `{{ jobs }}` lists them, with their owners."
            )
        return ""

    def _filled(self, advice: str, all_nodes: bool = False) -> str:
        names = names_for_advice(self._bad, self._source, all_nodes)
        full, public = templates.advice(advice, **names), templates.advice(advice, **names | {"user": ""})
        return full if full == public else private(full, public)

    def _one_or_many(self, column: str, noun: str) -> str:
        distinct = self._bad.distinct(column)
        return self._seen.commonest(column) if distinct == 1 else plural(distinct, noun)

    def _counted(self, column: str, most: int = FEW) -> str:
        counts, top = self._seen.named(column), self._seen.top(column, most)
        if len(counts) == 1:
            return top[0]
        shown = [f"{name} ({counts[name]:,})" if counts[top[0]] > 1 else name for name in top]
        return listing([*shown, f"{len(counts) - most:,} more"] if len(counts) > most else shown)
