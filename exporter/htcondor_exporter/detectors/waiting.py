"""Jobs that wait while nothing starts them: no matchmaking, a schedd that holds back, a limit, or no slot that fits."""

import math
from collections import defaultdict
from collections.abc import Iterator

from htcondor_exporter.condor.lognames import MASTER, NEGOTIATOR, SCHEDD
from htcondor_exporter.condor.names import owner_of
from htcondor_exporter.detectors.situation import GOES_ON, Ending, Situation, cite, digest, explain, first_from
from htcondor_exporter.faults.fault import INFO, WARNING
from htcondor_exporter.incidents.found import Found
from htcondor_exporter.incidents.incident import QUIET, RECOVERED, UNKNOWN, USER, Culprit, Measure
from htcondor_exporter.observations.observation import Observation
from htcondor_exporter.observations.store import CONDITION, ERROR
from htcondor_exporter.phrases import duration, listing, plural, private
from htcondor_exporter.trackers import matchmaking
from htcondor_exporter.trackers.matches import LEFT_WAITING, UNSERVED, fits_nowhere
from htcondor_exporter.trackers.matchmaking import GRACE_SECONDS, LASTING_SECONDS

_MAX_SHOWN = 6
_CYCLE_SECONDS = 120


def facts_of(condition: Observation) -> dict[str, str]:
    return dict(fact.partition("=")[::2] for fact in condition.facts)


def ending_of(situation: Situation, condition: Observation) -> Ending:
    ended, how = situation.ending(condition)
    return ended, QUIET if how and "quiet" in facts_of(condition) else how


def no_matchmaking(situation: Situation) -> Iterator[Found]:
    unreached = list(situation.seen(CONDITION, matchmaking.UNREACHED))
    others = [*situation.seen(CONDITION, matchmaking.UNCALLED)]
    daemons, ad = situation.state.daemons.daemons, situation.state.matchmaking.fresh_ad(situation.now)
    covered: list[tuple[int, float]] = []
    # HAD stops the negotiator of the central manager that stands by.
    for name, stop, ending in _stops(situation) if "had" not in daemons else ():
        until = ending[0] or math.inf
        signs = [each for each in unreached if each.first < until and stop.last < (each.recovered or math.inf)]
        left = [at for at in situation.times(LEFT_WAITING) if stop.last - 5 <= at <= stop.last + _CYCLE_SECONDS]
        if ad and not ending[1]:
            waits = ad.idle > 0 and situation.state.matchmaking.called <= stop.last + GRACE_SECONDS
        else:
            waits = bool(signs or left)
        if not ending[1] and signs and all(each.recovered and "quiet" not in facts_of(each) for each in signs):
            ending, waits = (max(each.recovered for each in signs), RECOVERED), True  # One on another host took over.
        if waits and not any(since <= stop.last and until <= end for since, end in covered):
            covered.append((stop.last, until))
            yield _stopped(situation, name, stop, ending, signs)
    for sign in (*unreached, *others):
        if any(sign.first < end and since < (sign.recovered or math.inf) for since, end in covered):
            continue
        if sign.subject[0] == matchmaking.UNREACHED:
            # A CE, or a schedd for the grid universe alone, has never had a negotiator.
            if "known" in facts_of(sign) and not _is_planned(situation, sign):
                covered.append((sign.first, sign.recovered or math.inf))
                yield (_denied if "denied" in facts_of(sign) else _unreached)(situation, sign)
        else:
            yield _uncalled(situation, sign)


def _stops(situation: Situation) -> Iterator[tuple[str, Observation, Ending]]:
    """The times that the collector or the negotiator was off while the rest of this host's HTCondor went on."""
    for name in matchmaking.MATCHMAKERS:
        starts = situation.times("start", name)
        for stop in situation.seen("stop", name):
            at = stop.last
            back = first_from(starts, at)
            rest = min(first_from(situation.times("stop", each), at - GRACE_SECONDS) for each in (MASTER, SCHEDD))
            rest = min(rest, first_from(situation.times("master_death"), at))
            if min(end := min(back, rest), situation.now) - at >= GRACE_SECONDS:
                yield name, stop, GOES_ON if end == math.inf else (int(end), RECOVERED if back <= rest else UNKNOWN)


def _is_planned(situation: Situation, sign: Observation) -> bool:
    """It lasted only as long as a restart does."""
    return bool(sign.recovered) and sign.recovered - sign.first < LASTING_SECONDS


def _idle_now(situation: Situation, ending: Ending) -> str:
    ad = situation.state.matchmaking.fresh_ad(situation.now)
    return f" {plural(ad.idle, 'job')} {'is' if ad.idle == 1 else 'are'} idle." if ad and not ending[1] else ""


def _lasting(found: Found, situation: Situation, labels: dict[str, str], waits: bool = True) -> Found:
    incident = found.incident
    length = situation.lasted(incident.began, (incident.ended, incident.end_reason))
    incident.lasting, incident.count = True, 1
    incident.measures = [Measure(incident.kind, length, labels, waits=waits and not incident.end_reason)]
    return found


def _stopped(situation: Situation, name: str, stop: Observation, ending: Ending, signs: list[Observation]) -> Found:
    fault, length = situation.faults["no_matchmaking"], situation.lasted(stop.first, ending)
    found = situation.found(
        fault.kind,
        f"{fault.kind}:{name}",
        [stop],
        f"Jobs {'waited' if ending[1] else 'wait'} for the {name}, which {'was' if ending[1] else 'is'} turned off",
        f"The {name} was stopped on purpose, and {'was' if ending[1] else 'has been'} off for {duration(length)} "
        f"while jobs waited for a match.{_idle_now(situation, ending)} {fault.impact}",
        INFO if ending[1] and length < fault.threshold else fault.severity,
        ending,
        advice=f"If it was forgotten, start it with `condor_on -daemon {name}`.",
        daemon=name,
        why="turned_off",
    )
    explain(found, signs, 1)
    found.made_of = [stop, *signs]
    return _lasting(found, situation, {"daemon": name})


def _unreached(situation: Situation, sign: Observation) -> Found:
    fault, ending = situation.faults["no_matchmaking"], ending_of(situation, sign)
    can = "could not" if ending[1] else "cannot"
    found = situation.found(
        fault.kind,
        f"{fault.kind}:unreached",
        [sign],
        f"Jobs {'waited' if ending[1] else 'wait'}, and the schedd {can} reach the negotiator",
        f"For {duration(situation.lasted(sign.first, ending))} the schedd had new jobs to match, could not tell the "
        f"negotiator, and was not asked for any.{_idle_now(situation, ending)} {fault.impact}",
        fault.severity,
        ending,
        daemon=NEGOTIATOR,
        likely="The negotiator or the collector is off or down, or the central manager cannot be reached.",
        why="unreachable",
    )
    found.suspect = ""
    collector = situation.seen(ERROR, "collector_unreachable", SCHEDD)
    cite(found, (line for each in collector if each.last >= sign.first for line in each.lines[:1]))
    return _lasting(found, situation, {"daemon": NEGOTIATOR})


def _denied(situation: Situation, sign: Observation) -> Found:
    fault, ending = situation.faults["no_matchmaking"], ending_of(situation, sign)
    found = situation.found(
        fault.kind,
        f"{fault.kind}:unreached",
        [sign],
        f"Jobs {'waited' if ending[1] else 'wait'}, because the schedd {fault.variants['denied'].title}",
        f"For {duration(situation.lasted(sign.first, ending))} the schedd refused every request to negotiate."
        f"{_idle_now(situation, ending)} {fault.impact}",
        fault.severity,
        ending,
        advice=fault.variants["denied"].advice,
        daemon=NEGOTIATOR,
        why="denied",
    )
    found.suspect = ""
    own = situation.seen(ERROR, "permission_denied", SCHEDD)
    errors = [each for each in own if all("(NEGOTIATE)" in line.text for line in each.lines)]
    errors += (
        each for kind in ("permission_denied", "submitter_skipped") for each in situation.seen(ERROR, kind, NEGOTIATOR)
    )
    during = (each for each in errors if sign.first - 60 <= each.first <= (ending[0] or math.inf))
    explain(found, during, 1)
    return _lasting(found, situation, {"daemon": NEGOTIATOR})


def _uncalled(situation: Situation, sign: Observation) -> Found:
    """A group at its quota looks the same from here, so this has no alert."""
    ending = situation.ending(sign)
    return situation.found(
        "no_matchmaking",
        "no_matchmaking:uncalled",
        [sign],
        "No negotiator asks for this schedd's idle jobs",
        f"For {duration(situation.lasted(sign.first, ending))} jobs were idle, none ran, and no negotiator asked for "
        f"any.{_idle_now(situation, ending)}",
        WARNING,
        ending,
        likely="The negotiator is off or cannot connect here, or the jobs' accounting groups are at their quotas.",
        lasting=True,
    )


def held_back(situation: Situation) -> Iterator[Found]:
    fault = situation.faults["schedd_held_back"]
    for seen in situation.seen(CONDITION, fault.kind):
        setting, ending = seen.subject[1], situation.ending(seen)
        if not ending[1] or ending[0] - seen.first >= LASTING_SECONDS:
            case, verb = fault.variants[setting], "waited" if ending[1] else "wait"
            more = "" if setting.endswith("_UNIVERSE") else f"{_idle_now(situation, ending)} {fault.impact}"
            found = situation.found(
                fault.kind,
                f"{fault.kind}:{setting}",
                [seen],
                case.title,
                f"The schedd's own ad shows it, while jobs {verb}.{more}",
                fault.severity,
                ending,
                advice=case.advice,
                daemon=SCHEDD,
                why=setting,
            )
            errors = situation.seen(ERROR, "job_limit")
            explain(found, (each for each in errors if each.last >= seen.first - 600 and setting in each.named()), 1)
            yield _lasting(found, situation, {"setting": setting})


def nothing_starts(situation: Situation) -> Iterator[Found]:
    """A pool that other access points have filled looks the same from here, so this has no alert."""
    fault, requests = situation.faults["nothing_starts"], situation.state.matches.requests.values()
    for seen in situation.seen(CONDITION, matchmaking.NOTHING_STARTS):
        several, ending = "several" in facts_of(seen), situation.ending(seen)
        if requests and all(map(fits_nowhere, requests)) and not ending[1]:
            continue
        yield situation.found(
            fault.kind,
            fault.kind,
            [seen],
            "Jobs waited, and none started" if ending[1] else fault.title,
            f"For {duration(situation.lasted(seen.first, ending))} the negotiator asked for the jobs of "
            f"{'several users' if several else 'one user'}, and no slot ran one.{_idle_now(situation, ending)}",
            WARNING if several else INFO,
            ending,
            likely="The nodes are off, drained or refuse these jobs, or other access points fill the pool.",
            lasting=True,
        )


def blocked_limits(situation: Situation) -> Iterator[Found]:
    fault = situation.faults["limit_blocked"]
    for seen in situation.seen(CONDITION, fault.kind):
        name, told, ending = seen.subject[1], facts_of(seen), ending_of(situation, seen)
        length, jobs = situation.lasted(seen.first, ending), told.get("jobs", "").split()
        if "matched" in told and length < fault.threshold:
            continue  # The jobs only waited their turn.
        if name == UNSERVED:
            yield _unserved(situation, seen, ending, length)
            continue
        found = situation.found(
            fault.kind,
            f"{fault.kind}:{name}",
            [seen],
            f"No job {'got' if ending[1] else 'gets'} through the concurrency limit {name}",
            f"For {duration(length)} the negotiator turned down every job that asked for it, such as "
            f"{listing(jobs[:_MAX_SHOWN])}, because the limit was reached.",
            fault.severity_of(length),
            ending,
            advice=situation.advice(fault.advice, setting=f"{name.upper()}_LIMIT", job="".join(jobs[:1])),
            likely="Jobs that run for long fill it, or it was lowered."
            if "used" in told
            else "The limit is 0, or jobs that began before these logs fill it.",
            why="concurrency_limit",
        )
        found.jobs = found.incident.jobs = jobs
        found.incident.job_count = len(jobs)
        yield _lasting(found, situation, {"limit": name}, waits=False)


def _unserved(situation: Situation, seen: Observation, ending: Ending, length: int) -> Found:
    """Some sites give a group no quota on purpose, so this has no alert."""
    fault = situation.faults["limit_blocked"]
    case = fault.variants["group"]
    summary = f"For {duration(length)} a group had idle jobs and was given no slot, while others left quota unused."
    subject = f"{fault.kind}:{UNSERVED}"
    return situation.found(
        fault.kind, subject, [seen], case.title, summary, INFO, ending, advice=case.advice, lasting=True
    )


def never_matching(situation: Situation) -> Iterator[Found]:
    """A job that was matched in the end did fit, and was no incident."""
    by_owner = defaultdict(list)
    for seen in situation.seen(CONDITION, "never_matches"):
        if "matched" not in (told := facts_of(seen)):
            by_owner[seen.subject[1].partition(" ")[0], owner_of(told.get("submitter"))].append(seen)
    for (host, owner), waits in by_owner.items():
        for group in situation.together(waits):
            yield _never_matching(situation, host, owner, group)


def _never_matching(situation: Situation, host: str, owner: str, group: list[Observation]) -> Found:
    fault, ending = situation.faults["never_matches"], situation.ending(*group)
    jobs = [facts_of(each)["job"] for each in group if ending[1] or not each.recovered]
    clusters = [job.partition(".")[0] for job in jobs]
    which = f"Cluster {clusters[0]}" if len(jobs) == 1 else f"{len(jobs):,} clusters"
    verb = "matched" if ending[1] else "match" if len(jobs) > 1 else "matches"
    where = f" on {host}" if host and host not in situation.state.liveness.hosts else ""
    found = situation.found(
        fault.kind,
        f"{fault.kind}:{host}:{digest(owner)}",
        group,
        f"{which}{private(f' of {owner}') if owner else ''} {verb} no slot",
        f"{'Job' if len(jobs) == 1 else 'Jobs'} {listing(jobs[:_MAX_SHOWN])}{where} found no match for "
        f"{duration(situation.lasted(group[0].first, ending))}, while jobs that came after got free slots. "
        f"{fault.impact}",
        ending=(ending[0], ending[1] and QUIET),
        advice=situation.advice(fault.advice, job=jobs[0]),
        likely="It asks for what no node has, for a kind of slot that is always taken, or with deferral_time for a "
        "later start. The logs do not say which.",
        fault=USER,
        user=owner,
        culprits=[Culprit("user", owner, len(jobs))] if owner else [],
        lasting=True,
    )
    found.jobs, found.incident.jobs, found.incident.job_count = jobs, jobs[:_MAX_SHOWN], len(jobs)
    return found
