"""The hosts in the ways that HTCondor describes a peer."""

import re

from htcondor_exporter.patterns import lazy

_ADDRESS = lazy(r"<(?:\[([0-9a-fA-F:.]{2,45})\]|([\w.-]{1,100})):\d", re.ASCII)
_ALIAS = lazy(r"[?&]alias=([\w.-]{1,100})", re.ASCII)
_NAME = lazy(
    r"(?:[^@ ]*+@)?(?:\w++://)?(?:\[([0-9a-fA-F:.]{2,45})\]|([0-9a-fA-F]*+:[0-9a-fA-F]*+:[\w:.]*+|[\w.-]{1,100}))",
    re.ASCII,
)
_ROLE = lazy(r"(?>(?:(?:local|collector|schedd|startd|starter|shadow|negotiator|master|credd|daemon|at)(?: |$))*)")


def hosts_in(peer: str) -> list[str]:
    """The name, then the address, of "<192.0.2.1:9618?alias=cm>", "collector cm:9618" or "startd slot1@ep1"."""
    peer = peer[:600].strip()
    if address := _ADDRESS.search(peer):
        return [*_ALIAS.findall(peer)[:1], address[1] or address[2]]
    name = _NAME.match(peer, len(_ROLE.findall(peer)[0]))
    return [(name[1] or name[2]).rstrip(".")] if name else []


def host_of(peer: str) -> str:
    return next(iter(hosts_in(peer)), "")
