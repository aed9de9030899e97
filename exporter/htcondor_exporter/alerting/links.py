"""The addresses in an alert, as templates for Prometheus to fill in.

With no address from the site they are looked up as the alert is sent. A label could not carry them: one that
changed when a host died would end the alert and start another.
"""

from htcondor_exporter.alerting.condition import CULPRITS, Condition
from htcondor_exporter.alerting.records import GUESSED_LINK, LINK, SPARE_LINK
from htcondor_exporter.faults.fault import Fault
from htcondor_exporter.settings.site import Site

_INSTANCE = "{{ $labels.instance }}"
HOST = '{{ reReplaceAll ":[0-9]+$" "" $labels.instance }}'


def runbook(fault: Fault, site: Site) -> str:
    """At the alert's own exporter, or else at any that answers. With none left, Prometheus shows the rule."""
    if site.runbook_url:
        return f"{site.runbook_url.rstrip('/')}/{fault.alert}"
    pool = site.pool_labels
    base = _looked_up(*_own(site), (SPARE_LINK, pool), (SPARE_LINK, []))
    return (
        f"{base}{{{{ else }}}}{{{{ $externalURL }}}}/alerts?search={fault.alert}#{{{{ end }}}}/runbooks/{fault.alert}"
    )


def status(fault: Fault, condition: Condition, site: Site) -> str:
    """The finding on the host's status page. For a host that is down, Prometheus's page on why its scrape fails."""
    targets = "{{ $externalURL }}/targets"
    if not condition.host:
        return targets
    culprit = next((label for label in condition.labels if label in CULPRITS), "")
    path = f"/findings/{fault.kind}" + (f"?{culprit}={{{{ $labels.{culprit} | urlquery }}}}" if culprit else "")
    found = _looked_up(*_own(site))
    if site.status_url:
        base = site.status_url.rstrip("/").replace("{instance}", _INSTANCE).replace("{host}", HOST)
        found = found.removesuffix(_URL) + base
    return f"{found}{path}{{{{ else }}}}{targets}?search={{{{ $labels.instance | urlquery }}}}{{{{ end }}}}"


_URL = '{{ . | first | label "url" }}'


def _own(site: Site) -> list[tuple[str, list[str]]]:
    """The scraped series comes first: an alert can be sent before any record has been made from its scrape."""
    return [(name, [*site.pool_labels, "instance"]) for name in (LINK, GUESSED_LINK)]


def _looked_up(*choices: tuple[str, list[str]]) -> str:
    """Opens a `with` on the first record that has a series with the alert's values of these labels."""
    query = " or on () ".join(f"{name}{{{','.join(f'{label}=%q' for label in labels)}}}" for name, labels in choices)
    values = " ".join(f"$labels.{label}" for _, labels in choices for label in labels)
    return f'{{{{ with printf "{query}" {values} | query }}}}{_URL}'
