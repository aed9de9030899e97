"""Whether an incident has reached an alert's threshold, and the gauges that tell Prometheus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import SEVERITIES, Fault
from htcondor_exporter.incidents.incident import Incident, Measure
from htcondor_exporter.metrics.catalog import incidents as catalog
from htcondor_exporter.metrics.store import Sample

MAX_SHOWN = 50  # Incidents, and series of each alert.
_LABEL_VALUE = re.compile(r"[\w.:@+-]{1,100}", re.ASCII)


def reached(measure: Measure, fault: Fault) -> bool:
    return measure.amount >= fault.threshold and measure.share >= fault.share


def alert_of(incident: Incident, faults: Faults) -> str:
    """The most serious alert whose threshold it has reached. Of equals, the first that it is a measure of."""
    kinds = (faults[measure.kind] for measure in incident.measures if reached(measure, faults[measure.kind]))
    alerts = [fault.alert for fault in kinds if fault.alert]
    return min(alerts, key=lambda alert: SEVERITIES.index(alert.severity)).name if alerts else ""


def gauges(incidents: Iterable[Incident], faults: Faults, user_names: bool) -> Iterator[Sample]:
    going = sorted((each for each in incidents if not each.end_reason), key=lambda each: each.rank)
    tops = [each for each in going if not each.caused_by]
    for severity in SEVERITIES:
        yield catalog.OPEN_INCIDENTS, (severity,), sum(each.severity == severity for each in tops)
    for each in reversed(tops[:MAX_SHOWN]):  # Of two with the same labels, the worse is given last, and stays.
        names = {"daemon": each.daemon, "execute_host": each.execute_host, "endpoint": each.endpoint}
        names |= {"user": each.user if user_names else "", "why": each.why, "about": each.about}
        labels = (each.kind, each.severity, each.fault, *_flat(names))
        yield catalog.INCIDENT_BEGAN, labels, each.began
        yield catalog.INCIDENT_JOBS, labels, each.job_count
        yield catalog.INCIDENT_LOST, labels, each.lost_core_seconds
    yield from _alerts(going, faults, user_names)


def _alerts(going: list[Incident], faults: Faults, user_names: bool) -> Iterator[Sample]:
    measures = [(each, measure) for each in going for measure in each.measures if measure.kind in faults]
    measures.sort(key=lambda pair: (not reached(pair[1], faults[pair[1].kind]), -pair[1].amount))
    given: set[tuple[str, ...]] = set()
    series: Counter[str] = Counter()
    for incident, measure in measures:
        fault = faults[measure.kind]
        if not fault.alert or series[fault.kind] >= MAX_SHOWN or ("user" in fault.labels and not user_names):
            continue
        labels = (fault.alert.name, *_flat({name: measure.labels.get(name, "") for name in fault.labels}))
        if labels not in given:
            given.add(labels)
            series[fault.kind] += 1
            yield catalog.ALERT_VERDICT, labels, measure.waits or reached(measure, fault)
            yield catalog.ALERT_MEASURE, labels, measure.amount
            yield catalog.ALERT_THRESHOLD, labels, fault.threshold
            if fault.share:
                yield catalog.ALERT_SHARE, labels, measure.share
            yield catalog.ALERT_BEGAN, (*labels, *_flat({"why": incident.why, "about": incident.about})), incident.began


def _flat(labels: dict[str, str]) -> Iterator[str]:
    for name, value in labels.items():
        if value:
            yield name
            yield value if _LABEL_VALUE.fullmatch(value) else "other"
