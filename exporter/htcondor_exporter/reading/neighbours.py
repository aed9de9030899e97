"""How the files of one log stand to each other: which is read first, and which records two of them share."""

import math
import os
from collections.abc import Callable, Collection
from itertools import takewhile

from htcondor_exporter.condor.lognames import STARTER, split_rotation
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import repeats, sampling
from htcondor_exporter.reading.cursor import HEAD_BYTES, Cursor, Fit, Head
from htcondor_exporter.reading.member import Member, Rank

RECORDS_TO_CLEAR = 50  # A file with this many of its own, while another log was written, is no copy of it.
_MAX_RIVALS = 8
_RECORDS_OF_A_BUNDLE = 20

# Gives the files of the other daemon logs, of one kind or of any, that reach a time.
OtherLogs = Callable[[str | None, int], list[str]]


class Neighbours:
    def __init__(self, kind: str, parser: Parser, other_logs: OtherLogs) -> None:
        self._kind = kind
        self._parser = parser
        self._other_logs = other_logs

    def first(self, member: Member) -> int:
        """The time of its first record, or 0."""
        if member.first is None:
            member.first = 0
            with sampling.opened(member.path, member.inode) as tail:
                member.first = self.first_time(Head(tail, self._kind))
        return member.first

    def first_time(self, head: Head) -> int:
        return next((at for _, at in self._parser.records(self._kind, self._parser.usual(self._kind, head.text()))), 0)

    def in_order(self, members: list[Member]) -> list[Member]:
        """The live file comes after all that is older, whatever its clock says, and before its own copies."""
        if len(members) < 2:
            return members
        own = [member for member in members if member.rank is Rank.OWN]
        live = min((self.first(member) or math.inf for member in own), default=math.inf)

        def order(member: Member) -> tuple[int, int, int, int, str]:
            first, name = self.first(member), os.path.basename(member.path)
            copy = first >= live and (member.rank is Rank.OTHER or (first == live and self._alike(member, own[0])))
            stage = 1 if member.rank is Rank.OWN else 2 if copy else 0
            age = split_rotation(name)[1] if member.rank is Rank.GENERATION else member.size
            return stage, first, member.rank, -age, name

        return sorted(members, key=order)

    def fits(self, member: Member, cursor: Cursor) -> bool:
        with sampling.opened(member.path, member.inode) as tail:
            return cursor.fit(Head(tail, self._kind), tail) is Fit.SAME
        return False

    def new_part(
        self, member: Member, head: Head, text: str, members: Collection[Member], cursors: list[Cursor]
    ) -> tuple[str, int]:
        """A block without the records that another file gives, and the number of lines that those had."""
        parser, kind, cursor = self._parser, self._kind, member.cursor
        assert cursor is not None
        spans, counted = [], 0
        if cursor.after:
            counted = next(
                (at for at, time in parser.records(kind, text, cursor.time) if time > cursor.after), len(text)
            )
            cursor.after = 0 if counted < len(text) else cursor.after
            spans.append((0, counted))
        rivals = self._rivals(member, head, text, members, cursors) if cursor.suspect else []
        aside = bool(cursor.suspect) and member.rank is Rank.OTHER and (kind == STARTER or not member.live)
        if (rivals or aside) and (own := [r for r in repeats.records(parser, kind, text) if r.start >= counted]):
            # After a rotation, a rival's name may be this very file's, and all its records would seem to be repeats.
            inodes = {rival.path: rival.inode for rival in rivals}
            # All starters write to one per-level log, and `cat *Log` makes one file of every daemon's.
            if aside and (kind == STARTER or len(own) >= _RECORDS_OF_A_BUNDLE):
                others = self._other_logs(STARTER if len(own) < _RECORDS_OF_A_BUNDLE else None, min(r.at for r in own))
                inodes |= dict.fromkeys(set(others) - {other.path for other in members}, 0)
            found = set[str]().union(*(repeats.also_in(*file, kind, parser, own) for file in inodes.items()))
            spans += [(record.start, record.end) for record in own if record.key in found]
            cursor.thinned = int(member.rank) if found else cursor.thinned
            # A verbose per-level log has long stretches of its own, so one shared record is enough to stay suspect.
            if inodes and not cursor.thinned:
                since = min(map(self.first, rivals), default=0)
                cursor.suspect = max(0, cursor.suspect - sum(record.at >= since for record in own))
        return repeats.without(text, spans) if spans else (text, 0)

    def _rivals(
        self, member: Member, head: Head, text: str, members: Collection[Member], cursors: list[Cursor]
    ) -> list[Member]:
        """The files that may have some of the text, and that it would be read from."""
        start = next((at for _, at in self._parser.records(self._kind, text)), 0)
        end = self._parser.last_time(self._kind, text, 0)
        # One generation ends in the second in which the next begins, and their lines can then be alike.
        touch = 2 if member.rank is Rank.GENERATION else -1
        earlier = {id(cursor) for cursor in takewhile(lambda cursor: cursor is not member.cursor, cursors)}
        rivals = []
        for other in members:
            read = other.cursor if other.cursor and other.cursor.marks else None
            if other is member or read is member.cursor or other.rank > member.rank:
                continue
            # Of two equals, the one met later gives way. If both did, neither would give the record.
            if other.rank == member.rank and id(read) not in earlier:
                continue
            last = read.time if read and other.settled and not other.live else math.inf
            if start and 0 < self.first(other) < max(start, end) - touch and min(start, end) < last - touch:
                rivals.append(other)
        rivals = sorted(rivals, key=lambda m: (m.rank, -m.modified))[:_MAX_RIVALS]
        # A file that starts alike and is still unread will go on from this one's cursor.
        return [other for other in rivals if other.cursor or not self._head(other).startswith(head.data)]

    def _head(self, member: Member) -> bytes:
        with sampling.opened(member.path, member.inode) as tail:
            return Head(tail, self._kind).data
        return b""

    def _alike(self, member: Member, other: Member) -> bool:
        head = self._head(member)
        return len(head) == HEAD_BYTES and head == self._head(other)
