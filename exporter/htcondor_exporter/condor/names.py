"""The names of hosts and users, from the forms in which HTCondor logs them."""

import functools
import re

SITE_PREFIX = "site:"  # Before the name of a site that stands in for its glideins' nodes.
_ALIAS = re.compile(r"[?&]alias=([^&>]+)")
_NAME = re.compile(r"[\w.:+$-]{1,253}")
_SLOT_ALONE = re.compile(r"(?:slot|vm)[\d_]+")


@functools.lru_cache(maxsize=1024)
def host_of(slot: str | None, address: str | None = None) -> str:
    """From `slot1@ep1.example.org`, else the address's alias, else the address itself. "" if it is no name."""
    name = _host_in(slot.rpartition("@")[2]) if slot else None
    return _host_at(address or "") if name is None else name


@functools.lru_cache(maxsize=16384)
def _host_in(name: str) -> str | None:
    return None if not name or _SLOT_ALONE.fullmatch(name) else name if _NAME.fullmatch(name) else ""


@functools.lru_cache(maxsize=4096)
def _host_at(address: str) -> str:
    alias = _ALIAS.search(address)
    name = alias[1] if alias else address.partition("?")[0].rpartition(":")[0].strip("[]")
    return name if _NAME.fullmatch(name) else ""


def is_glidein(slot: str | None) -> bool:
    """GlideinWMS names its startds `glidein_PID_RANDOM@HOST`."""
    return slot is not None and "glidein" in slot and (slot.startswith("glidein") or "@glidein" in slot)


def site_of(name: str) -> str:
    """A glidein's site as a job's ad has it. "" if it is no name, or the default for a node that has none."""
    return name if _NAME.fullmatch(name) and name.lower() not in ("unknown", "undefined") else ""


def is_address(host: str) -> bool:
    return host[-1:].isdigit() and (":" in host.removeprefix(SITE_PREFIX) or host.replace(".", "").isdigit())


@functools.lru_cache(maxsize=4096)
def owner_of(submitter: str | None) -> str:
    """From `alice`, `alice@example.org` or `group_physics.alice`. "" if it is no name."""
    name = (submitter or "").partition("@")[0]
    name = name.rpartition(".")[2] if name.startswith(("group_", "nice-user.")) else name
    return name if _NAME.fullmatch(name) else ""
