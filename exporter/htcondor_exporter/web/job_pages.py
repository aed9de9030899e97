"""The jobs as they stand now, and the story of each."""

import bisect
import itertools
from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import Any

from htcondor_exporter.jobs.present import Group
from htcondor_exporter.jobs.states import JobState, JobStates
from htcondor_exporter.records import queue
from htcondor_exporter.records.queue import GONE, STATES
from htcondor_exporter.reports import listing, sheet
from htcondor_exporter.reports.job_story import job_id, story
from htcondor_exporter.reports.sheet import Asked, Sheet
from htcondor_exporter.web import run_pages
from htcondor_exporter.web.server import Response
from htcondor_exporter.web.visit import Refused, Visit

_IN_QUEUE = [state for state in STATES if state not in GONE]
# What needs somebody comes first.
_URGENCY = {state: place for place, state in enumerate(dict.fromkeys(("held", "idle", *STATES)))}
_MANY_GROUPS = 500


def jobs(visit: Visit) -> Response:
    query = visit.frame.query
    visit.may_see(jobs=True, users="user" in query)
    if "incident" in query:
        return _of_incident(visit, query["incident"])
    states = _states(visit, recent=True)
    present = states.present
    state, user = visit.choice("state", ("", *_IN_QUEUE)), query.get("user", "")
    by_state: dict[str, list[Group]] = {each: [] for each in _URGENCY}
    for group in (each for each in present.groups if states.owner(each) == user) if user else present.groups:
        by_state[group.state].append(group)
    counts = {each: sum(_sizes(by_state[each])) for each in _IN_QUEUE}
    groups = [group for each in _URGENCY if each in _IN_QUEUE and state in ("", each) for group in by_state[each]]
    return visit.html(
        "jobs",
        sheet=_page_of(groups, states, visit.asked),
        counts=[(each, counts[each]) for each in _IN_QUEUE if counts[each] or each == state],
        state=state,
        user=user,
        incident=None,
        as_of=present.now,
        note=states.unnamed(),
    )


def _sizes(groups: list[Group]) -> Iterator[int]:
    return map(int.bit_count, map(attrgetter("jobs"), groups))


def _page_of(groups: list[Group], states: JobStates, asked: Asked) -> Sheet[JobState]:
    """A queue is too long to list whole, so groups of jobs that stand alike are sorted, and only one page is listed."""
    keys: dict[str, Callable[[Group], Any]] = {
        "state": lambda group: _URGENCY[group.state],
        "job": lambda group: (group.key, group.jobs & -group.jobs),
        "user": states.owner,
        "since": attrgetter("since"),
    }
    key, descending = asked.order(keys, "state")
    ordered = sorted(groups, key=keys[key], reverse=descending)
    ends = list(itertools.accumulate(_sizes(ordered)))
    total = ends[-1] if ends else 0
    start, rows = asked.first_of(total), list[JobState]()
    for index in range(bisect.bisect_right(ends, start), len(ordered)):
        own = list(states.of_groups([ordered[index]]))[:: -1 if descending else 1]
        rows += own[max(0, start - (ends[index] - len(own))) :]
        if len(rows) >= asked.size:
            break
    return Sheet(rows[: asked.size], total, start, asked.sort or "state")


def _of_incident(visit: Visit, id: str) -> Response:
    history, audience = visit.history, visit.frame.audience
    if not (incident := history.incident(id)):
        raise Refused(404, "No such incident is stored", "The list of incidents has all that are.")
    hit = history.jobs_of(id)
    page = sheet.of_list(hit, {"job": queue.place}, "job", visit.asked)
    states = _states(visit, recent=True)
    known = {each.job: each for each in states.of_jobs(page.rows)}
    rows = [known.get(job) or JobState(job, "", "unknown", 0, "Nothing of it is stored any more") for job in page.rows]
    values = {"counts": [], "state": "", "user": "", "as_of": states.present.now, "note": ""}
    return visit.html("jobs", sheet=page.having(rows), incident=audience.incident(incident), **values)


def job(visit: Visit, given: str) -> Response:
    visit.may_see(jobs=True)
    if not (wanted := job_id(given)):
        raise Refused(404, "That is no job's id", "A job is written like `12.3`, and its cluster like `12`.")
    # A cluster may have thousands of running jobs, and then the queue's last count has to do.
    states = _states(visit, recent="." not in wanted)
    if states.present.now < int(visit.frame.now) and len(states.present.of_cluster(int(wanted))) < _MANY_GROUPS:
        states = _states(visit)
    told = story(visit.history, wanted, visit.frame.audience.words, states, listing.OF_A_JOB)
    if not told:
        title = f"Nothing is known of {'job' if '.' in wanted else 'cluster'} {wanted}"
        raise Refused(404, title, f"`condor_q {wanted}` shows whether it is in the queue. {run_pages.kept(visit)}")
    listed = run_pages.shown(visit, listing.of_job(visit.history, wanted, visit.asked))
    return visit.html("job", job=wanted, listed=listed, story=told, as_of=states.present.now)


def _states(visit: Visit, recent: bool = False) -> JobStates:
    present = visit.published.present(visit.history.incidents(only_open=True), int(visit.frame.now), recent=recent)
    return JobStates(present, visit.history, visit.frame.audience.words)
