"""The addresses in an alert, as templates for Prometheus to fill in.

With no address from the site they are looked up as the alert is sent. A label could not carry them: one that
changed when a host died would end the alert and start another.
"""

from htcondor_exporter.alerting import verdicts
from htcondor_exporter.alerting.records import GUESSED_LINK, LINK, SPARE_LINK, held
from htcondor_exporter.faults.fault import Alert, Fault
from htcondor_exporter.metrics.catalog.incidents import ALERT_BEGAN, OPEN_INCIDENTS
from htcondor_exporter.settings.site import Site

_TOO_OLD = "HTCondorExporterTooOld"
_INSTANCE = "{{ $labels.instance }}"
HOST = '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'
_URL = '{{ . | first | label "url" }}'


def runbook(alert: Alert, site: Site) -> str:
    """At the alert's own exporter, or else at any that answers. With none left, Prometheus shows the rule."""
    if site.runbook_url:
        return f"{site.runbook_url.rstrip('/')}/{alert.name}"
    found = _with_first(*_own(site), (SPARE_LINK, site.pool_labels), (SPARE_LINK, []))
    if alert.name == _TOO_OLD:  # Only a newer exporter has this runbook.
        found = f'{{{{ with "topk(1, {LINK} and on ({site.host}) {OPEN_INCIDENTS.name})" | query }}}}'
    in_prometheus = f"{{{{ $externalURL }}}}/alerts?search={alert.name}#"
    return f"{found}{_URL}{{{{ else }}}}{in_prometheus}{{{{ end }}}}/runbooks/{alert.name}"


def status(fault: Fault, alert: Alert, site: Site) -> str:
    """The incident on the host's status page. For a host that is down, Prometheus's page on why its scrape fails."""
    targets = "{{ $externalURL }}/targets"
    path = f"/findings/{fault.kind}"
    if verdicts.applies_to(fault):
        pairs = "&".join(f"{label}={{{{ $labels.{label} | urlquery }}}}" for label in verdicts.subject(fault, alert))
        began = f'{"&" if pairs else "?"}at={{{{ . | first | value | printf "%.0f" }}}}'
        path += f"{'?' if pairs else ''}{pairs}{with_incident(fault, alert, site)}{began}{{{{ end }}}}"
    elif alert.pooled:
        return targets
    elif alert.name == _TOO_OLD:
        path = "/"
    base = site.status_url.rstrip("/").replace("{instance}", _INSTANCE).replace("{host}", HOST) or _URL
    down = f"{targets}?search={{{{ $labels.instance | urlquery }}}}"
    return f"{_with_first(*_own(site))}{base}{path}{{{{ else }}}}{down}{{{{ end }}}}"


def with_incident(fault: Fault, alert: Alert, site: Site) -> str:
    """Opens a `with` on the series that says when the alert's incident began, and why.

    The incident can end between the rule's query and this one, and the resolved notification repeats what is found
    then. So the last few minutes are searched if the series is gone.
    """
    labels = [*site.pool_labels, "instance", *verdicts.subject(fault, alert)]
    matchers = ",".join(f"{label}=%q" for label in labels)
    values = " ".join(f"$labels.{label}" for label in labels)
    query = f"topk(1, {held(ALERT_BEGAN)}{{%[1]s}} or on () last_over_time({ALERT_BEGAN.name}{{%[1]s}}[5m]))"
    return f'{{{{ with printf `alert="{alert.name}",{matchers}` {values} | printf "{query}" | query }}}}'


def _own(site: Site) -> list[tuple[str, list[str]]]:
    """The scraped series comes first: an alert can be sent before any record has been made from its scrape."""
    return [(name, [*site.pool_labels, "instance"]) for name in (LINK, GUESSED_LINK)]


def _with_first(*choices: tuple[str, list[str]]) -> str:
    """Opens a `with` on the first record that has a series with the alert's values of these labels."""
    query = " or on () ".join(f"{name}{{{','.join(f'{label}=%q' for label in labels)}}}" for name, labels in choices)
    values = " ".join(f"$labels.{label}" for _, labels in choices for label in labels)
    return f'{{{{ with printf "{query}" {values} | query }}}}'
