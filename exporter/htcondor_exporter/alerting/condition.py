"""When an alert fires, and how that follows from a fault's signal."""

from typing import NamedTuple

from htcondor_exporter.alerting.promql import own_labels, total
from htcondor_exporter.alerting.records import RUNS
from htcondor_exporter.faults.fault import Fault

POOLED = ("execute_host", "endpoint")  # Every access point sees the same one.
CULPRITS = (*POOLED, "user")


class Condition(NamedTuple):
    # PromQL with $threshold, $share, $host and $pool; and $self, the record of its own last result.
    expr: str
    # The alert's first sentence, with {LABEL}, and the value as {count}, {duration} or {bytes}.
    text: str
    # For the runbook, with {threshold}, or that as {duration} or {bytes}, and {share}.
    when: str = ""
    labels: tuple[str, ...] = ()  # Beside the target's.
    wait: str = ""  # Prometheus's `for`, which may hold $threshold.
    about: str = ""  # If it has no daemon label, a pattern of the daemons whose faults can cause it.
    step: str = ""  # What to do first, if that is not the first sentence of the fault's advice.
    pooled: bool = False  # It needs the series of a whole pool.
    host: bool = True  # It has an instance label, and that exporter has the evidence.


def one_of(candidates: str, grouping: str) -> str:
    """0, under the labels of the largest candidate of each group. A firing alert keeps those that it began with."""
    return f"0 * topk {grouping} (1, 1e15 + 0 * last_over_time($self[5m]) or {candidates})"


def of_signal(fault: Fault) -> Condition:
    signal, labels = f"({fault.signal})" if " or " in fault.signal else fault.signal, own_labels(fault.signal)
    culprit = next((label for label in labels if label in CULPRITS), "")
    runs = f"htcondor_{culprit}_recent_runs" if culprit else RUNS
    kept = [label for label in labels if label != "cause"]
    if culprit in POOLED:
        # The inner max counts an access point once where two replicas' series have been merged.
        pool = f"$pool, {culprit}"
        count = f"sum by ({pool}) (max by ($host, {', '.join(labels)}) ({signal}))"
        runs, matching = f"sum by ({pool}) (max by ($host, {culprit}) ({runs}))", ""
        named = f"{one_of(signal, f'by ({pool})')}\n+ on ({pool}) group_left ()"
    else:
        count = total(signal, *kept) if "cause" in labels else signal
        others = ", ".join(label for label in kept if label != culprit)
        matching = f" ignoring ({others}) group_left ()" if others else ""
        named = f"{one_of(signal, 'without (cause)')}\n+ ignoring (cause) group_left ()" if "cause" in labels else ""
    expr = f"{count} >= $threshold"
    if fault.share:
        expr += f"\nunless {count}\n  <{matching} $share * {runs}"
    if named:
        expr = named + " (\n  " + expr.replace("\n", "\n  ") + "\n)"
    counted = "recent_" in signal or "increase1h" in signal
    when = "It fires at {threshold} in the last hour" + (", over all access points" if culprit in POOLED else "")
    if fault.share:
        when += f", if that is {{share}} or more of {'its' if culprit else 'all'} runs"
    text = _text(fault, labels, culprit, counted)
    return Condition(expr, text, f"{when}." if counted else "", labels, pooled=culprit in POOLED)


def _text(fault: Fault, labels: tuple[str, ...], culprit: str, counted: bool) -> str:
    if culprit:
        where = {"execute_host": "on {execute_host}", "endpoint": "because of {endpoint}", "user": "of {user}"}[culprit]
        what = "holds" if "_holds" in fault.signal else "failed runs"
        amount = f"{{duration}} lost by runs {where}" if "_seconds" in fault.signal else f"{{count}} {what} {where}"
        text = f"{amount} in the last hour{'' if culprit in POOLED else ', from {instance}'}"
    else:
        title = fault.title if "daemon" in labels and fault.title else fault.summary.rstrip(".")
        text = f"{{instance}}: {title}"
        text += ", {count} times in the last hour" if counted else ""
    rest = [label for label in labels if label not in (culprit, "cause", "kind", "daemon")]
    if rest:
        text += f" ({', '.join(f'{label} {{{label}}}' for label in rest)})"
    return f"{text}{', mostly with {cause}' if 'cause' in labels else ''}."
