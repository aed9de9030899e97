"""The runbooks that ship as Markdown, as parts of pages."""

import difflib
import functools
import re
from typing import NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from htcondor_exporter.alerting import assets
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import Fault

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class Entry(NamedTuple):
    name: str
    faults: list[Fault]  # Those that lead to this alert.


@functools.cache
def index() -> dict[str, Entry]:
    names = sorted(file.stem for file in (assets.root() / "alerts" / "runbooks").glob("HTCondor*.md"))
    return {name: Entry(name, [fault for fault in FAULTS.values() if fault.alert == name]) for name in names}


def of_kind(*kinds: str) -> str:
    """The name of the runbook of the first of these kinds of finding that has one."""
    return next((FAULTS[kind].alert for kind in kinds if kind in FAULTS and FAULTS[kind].alert in index()), "")


def nearest(name: str) -> str:
    def bare(text: str) -> str:
        return text.lower().removeprefix("htcondor").removesuffix(".md")

    by_bare = {bare(each): each for each in index()}
    found = difflib.get_close_matches(bare(name[:80]), by_bare, 1, 0.5)
    return by_bare[found[0]] if found else ""


@functools.cache
def body(name: str, linked: bool = True) -> Markup:
    """Without its title, which the page gives. A report in a file has no other runbooks to link to."""
    tokens = _MARKDOWN.parse(re.sub(r"\A# .*\n", "", (assets.runbook(name) or b"").decode()))
    for link in (child for token in tokens for child in token.children or () if child.tag == "a"):
        link.hidden = not linked
        if link.type == "link_open":
            link.attrs["href"] = re.sub(r"^(\w+)\.md\b", r"\1", str(link.attrs["href"]))
    for fence in (token for token in tokens if token.type == "fence"):
        # A block for each command, so that one that wraps on a phone does not look like two.
        lines = Markup().join(Markup("<code>%s</code>") % line for line in fence.content.splitlines(keepends=True))
        fence.type, fence.content = "html_block", str(Markup("<pre>%s</pre>") % lines)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))
