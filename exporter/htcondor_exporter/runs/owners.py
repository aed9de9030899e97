"""Tells the accounting names in SchedLog, such as `physics.alice`, from logins with a dot, such as `ann.lee`.

No single name shows which it is. Groups are few and have several members, some of whom are in two; first names are not
like that. The epoch history has the real owner, so this only matters without it.
"""

_MAX_NAMES = 5000
_MAX_GROUPS = 30


class Owners:
    def __init__(self, dotted: set[str]) -> None:
        """`dotted` is the stored set of the names with a dot that were seen."""
        self._dotted = dotted
        self._in_groups: bool | None = None  # Worked out when asked for.

    def saw(self, name: str) -> None:
        if name not in self._dotted and len(self._dotted) < _MAX_NAMES:
            self._dotted.add(name)
            self._in_groups = None

    def of(self, name: str) -> str:
        if "." not in name:
            return name
        if self._in_groups is None:
            self._in_groups = _are_accounting_names(self._dotted)
        return name.rpartition(".")[2] if self._in_groups else name


def _are_accounting_names(names: set[str]) -> bool:
    groups = {name.rpartition(".")[0] for name in names}
    users = {name.rpartition(".")[2] for name in names}
    return len(groups) <= min(_MAX_GROUPS, len(names) / 1.5) and len(users) < len(names)
