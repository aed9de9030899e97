"""The files that are made from the catalogue of faults, for one site."""

import yaml

from htcondor_exporter.alerting import routing, rules, runbooks
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.settings.site import Site

NOTICE = "Made by `htcondor-exporter assets`. Do not edit: give it a file with --site, as docs/alerting.md describes."
_HEADINGS = {
    "daemons": "Each host's incidents, role and address. The other files need this one.",
    "jobs": "What jobs and transfers did in the last hour.",
    "exporter": "Hosts that do not answer, and the exporter's own health: when it is blind, silence means nothing.",
    "fleet": "Rules that need the series of a whole pool. With shards, run them only where all the series meet.",
}


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style="|" if "\n" in data else None)

    def represent_list(self, data: list[object]) -> yaml.SequenceNode:  # type: ignore[override]
        short = all(isinstance(item, str) and item.isidentifier() for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=short)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)
_Dumper.add_representer(list, _Dumper.represent_list)


def dump(document: object) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=120)


def made(site: Site, faults: Faults) -> dict[str, str]:
    """Each file's text, by its path."""
    groups = rules.groups(site, faults)
    files = {
        f"alerts/{name}.rules.yml": f"# {heading}\n# {NOTICE}\n"
        + dump({"groups": [group for group in groups if rules.GROUPS[group["name"]][0] == name]})
        for name, heading in _HEADINGS.items()
    }
    files["alerts/alertmanager.yml"] = (
        "# One incident, one page. Made by `htcondor-exporter assets`: copy it, and put in your own receivers.\n"
        + dump(routing.configuration(site, faults))
    )
    files["alerts/README.md"] = runbooks.index(site, faults)
    return files | {f"alerts/runbooks/{name}.md": text for name, text in runbooks.pages(site, faults).items()}
