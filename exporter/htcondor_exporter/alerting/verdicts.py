"""The one template for the alerts that follow an exporter's verdict on an incident."""

from htcondor_exporter.alerting.conditions import CLOCK_CHECKS
from htcondor_exporter.alerting.records import held
from htcondor_exporter.faults.fault import Alert, Fault
from htcondor_exporter.metrics.catalog.incidents import ALERT_MEASURE, ALERT_SHARE, ALERT_THRESHOLD, ALERT_VERDICT
from htcondor_exporter.settings.site import Tuning


def applies_to(fault: Fault) -> bool:
    return fault.area not in ("exporter", "hosts")


def subject(fault: Fault, alert: Alert) -> list[str]:
    """The labels that tell one of its incidents from another."""
    return [label for label in fault.labels if label not in alert.sticky]


def condition(fault: Fault, alert: Alert, tuning: Tuning) -> str:
    """PromQL whose value is the measure. It has the same $names as those in `conditions`."""
    measure, share, threshold, verdict = (
        f'{held(metric)}{{alert="{alert.name}"}}'
        for metric in (ALERT_MEASURE, ALERT_SHARE, ALERT_THRESHOLD, ALERT_VERDICT)
    )
    # Numbers that were given to `assets` hold even where the exporters were not given them.
    tuned = tuning.threshold is not None or tuning.share is not None
    if alert.pooled:
        group = ", ".join(("$pool", *subject(fault, alert)))
        # The inner max counts an access point once where two replicas' series have been merged.
        total = f"sum by ({group}) (max by ({', '.join(('$host', *fault.labels))}) ({measure}))"
        limit = "$threshold" if tuned else f"min by ({group}) ({threshold})"
        named = _with_first_labels(f"max without (alert) ({measure})", f"by ({group})")
        return f"{named}\n+ on ({group}) group_left () (\n  {total}\n  >= {limit}\n)"

    if not tuned:
        reached = f"{measure} and {verdict} == 1"
    elif alert.for_is_threshold:
        reached = measure
    else:
        reached = f"{measure} >= $threshold" + (f" unless {share} < $share" if fault.share else "")
    expr = f"max without (alert) ({reached})"
    if alert.sticky:
        sticky = ", ".join(alert.sticky)
        named = _with_first_labels(expr, f"without ({sticky})")
        expr = f"{named}\n+ ignoring ({sticky}) group_left () sum without (alert, {sticky}) ({reached})"
    if alert.wait or fault.kind in CLOCK_CHECKS:
        # The last values of a host that does not answer keep an alert firing, but must not start one.
        fresh = f'{ALERT_VERDICT.name}{{alert="{alert.name}"}} {CLOCK_CHECKS.get(fault.kind, "")}'.strip()
        same = ", ".join(("$host", *subject(fault, alert)))
        expr += f'\nand on ({same}) (\n  {fresh}\n  or ALERTS{{alertname="{alert.name}", alertstate="firing"}}\n)'
    return expr


def _with_first_labels(candidates: str, grouping: str) -> str:
    """0, under the labels of the largest candidate of each group. A firing alert keeps those that it began with."""
    return f"0 * topk {grouping} (1, 1e15 + 0 * $self or {candidates})"
