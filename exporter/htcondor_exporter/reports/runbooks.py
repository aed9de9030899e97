"""The runbooks of one site's alerts, as parts of pages."""

import difflib
import functools
import re
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markupsafe import Markup

from htcondor_exporter.alerting import runbooks
from htcondor_exporter.alerting.rules import alerts_of
from htcondor_exporter.faults.catalogue import Faults
from htcondor_exporter.faults.fault import SEVERITIES
from htcondor_exporter.incidents.incident import Incident
from htcondor_exporter.settings.site import Site

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class Runbooks:
    def __init__(self, site: Site, faults: Faults) -> None:
        self.faults = faults
        self.index = {alert.name: fault for fault, alert in alerts_of(faults)}  # The most serious first.
        self._site = site

    @functools.cached_property
    def markdown(self) -> dict[str, str]:
        return runbooks.pages(self._site, self.faults)

    def of_kind(self, *kinds: str) -> str:
        """The name of the runbook of the first of these kinds of fault that has one."""
        alerts = (self.faults[kind].alert for kind in kinds if kind in self.faults)
        return next((alert.name for alert in alerts if alert), "")

    def of_incidents(self, family: Iterable[Incident]) -> list[str]:
        """Those of the alerts that they reached, the most serious first. With none, that of the first one's kind."""
        family = list(family)
        reached = dict.fromkeys(each.alert for each in family if each.alert in self.index)
        ordered = sorted(reached, key=lambda name: SEVERITIES.index(self.index[name].severity))
        return ordered or list(filter(None, [self.of_kind(family[0].kind, *family[0].covers)]))

    def nearest(self, name: str) -> str:
        def bare(text: str) -> str:
            return text.lower().removeprefix("htcondor").removesuffix(".md")

        by_bare = {bare(each): each for each in self.index}
        found = difflib.get_close_matches(bare(name[:80]), by_bare, 1, 0.5)
        return by_bare[found[0]] if found else ""

    def body(self, name: str, folder: str | None) -> Markup:
        """Without its title, which the page gives. `folder` leads to the other runbooks; a report has none."""
        tokens = _MARKDOWN.parse(re.sub(r"\A# .*\n", "", self.markdown[name]))
        for link in (child for token in tokens for child in token.children or () if child.tag == "a"):
            link.hidden = folder is None
            if link.type == "link_open":
                link.attrs["href"] = re.sub(r"^(\w+)\.md\b", lambda to: f"{folder}{to[1]}", str(link.attrs["href"]))
        for fence in (token for token in tokens if token.type == "fence"):
            # A block for each command, so that one that wraps on a phone does not look like two.
            lines = Markup().join(Markup("<code>%s</code>") % line for line in fence.content.splitlines(keepends=True))
            fence.type, fence.content = "html_block", str(Markup("<pre>%s</pre>") % lines)
        return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
