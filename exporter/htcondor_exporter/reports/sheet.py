"""One page of a table that can be sorted. Its order and its place are all in the address, so it needs no script."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from htcondor_exporter.storage.history import History

PAGE = 50
_Row = TypeVar("_Row")


class BadOrder(ValueError):
    pass


class Asked(NamedTuple):
    sort: str = ""  # A column's key, after a minus if the largest comes first.
    start: int = 0  # How many rows to skip.
    size: int = PAGE

    def order(self, keys: Mapping[str, object], usual: str) -> tuple[str, bool]:
        """The key, and whether it descends. Raises BadOrder."""
        sort = self.sort or usual
        if sort.removeprefix("-") not in keys:
            raise BadOrder(f"`sort` must be one of {', '.join(keys)}, with a minus in front for the largest first.")
        return sort.removeprefix("-"), sort.startswith("-")

    def first_of(self, total: int) -> int:
        """A table may have shrunk since its address was made, and then its last page is shown."""
        return self.start if self.start < total else max(0, total - 1) // self.size * self.size


class Sheet(NamedTuple, Generic[_Row]):
    rows: list[_Row]
    total: int
    start: int
    sort: str

    def having(self, rows: list[Any]) -> "Sheet[Any]":
        return Sheet(rows, self.total, self.start, self.sort)


def of_list(rows: Sequence[_Row], keys: Mapping[str, Callable[[_Row], Any]], usual: str, asked: Asked) -> Sheet[_Row]:
    """Rows that are equal in the column keep their order."""
    key, descending = asked.order(keys, usual)
    start = asked.first_of(len(rows))
    page = sorted(rows, key=keys[key], reverse=descending)[start : start + asked.size]
    return Sheet(page, len(rows), start, asked.sort or usual)


def of_query(
    history: History, source: str, values: Sequence[object], keys: Mapping[str, str], usual: str, asked: Asked
) -> Sheet[Any]:
    """The `id` of each row. `source` is the SQL that follows FROM, and `keys` has the SQL to sort each column by.

    Its terms are parted by semicolons. The column `until` is NULL for what has not ended, which sorts as the latest.
    """
    key, descending = asked.order(keys, usual)
    [(total,)] = history.rows(f"SELECT count(*) FROM {source}", values)
    start = asked.first_of(total)
    size = min(asked.size, total - start)
    # SQLite sorts all that it skips, so the second half is read from the end.
    backwards = start > total // 2
    way = "DESC" if descending != backwards else "ASC"
    nulls = {"until": "NULLS FIRST" if way == "DESC" else "NULLS LAST"}
    order = ", ".join(f"{term} {way} {nulls.get(term, '')}" for term in (*keys[key].split("; "), "id"))
    skipped = total - start - size if backwards else start
    ids = [
        id for (id,) in history.rows(f"SELECT id FROM {source} ORDER BY {order} LIMIT {size} OFFSET {skipped}", values)
    ]
    return Sheet(ids[::-1] if backwards else ids, total, start, asked.sort or usual)
