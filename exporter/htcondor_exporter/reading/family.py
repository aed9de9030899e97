"""One log and its rotated generations, read oldest first and each byte once.

Names and inodes only say that something may have changed. What a file is gets decided from its
content, on the handle that then reads it, so no rotation between the two can mislead.
"""

import os
import stat
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from msgspec import Struct

from htcondor_exporter.condor.lognames import CORE, split_rotation
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import reason
from htcondor_exporter.reading.cursor import HEAD_BYTES, Cursor, Fit, Head
from htcondor_exporter.reading.framing import frame
from htcondor_exporter.reading.tail import BLOCK_BYTES, Tail

READ_ERRORS = (OSError, EOFError, zlib.error)
# Another shadow may still append to a file that has just been renamed.
_LATE_WRITE_SECONDS = 10
# A file or folder changed this recently can change again without its size or time showing it.
RACY_SECONDS = 2
_MAX_ORPHANS = 32
_ROTATION_MARK = "Now in new log file"


class Inspector(Protocol):
    """What reading needs to know about the text of records."""

    def records(self, kind: str, text: str, previous: int = 0) -> Iterator[tuple[int, int]]: ...
    def last_time(self, kind: str, text: str, previous: int) -> int: ...
    def usual(self, kind: str, text: str) -> str: ...
    def identify(self, name: str, text: str) -> str | None: ...


class Block(NamedTuple):
    kind: str
    stream: str
    file: str
    first_line: int
    text: str
    lines: int
    previous: int  # The time of the record before the block.
    time: int  # The time of its last record.
    oversize: bool = False
    written: float = 0  # The file's modification time, if the block is the end of a live log.


class Trouble(NamedTuple):
    kind: str
    gap: bool  # Otherwise a read error.
    message: str


class FamilyState(Struct, omit_defaults=True):
    cursors: list[Cursor] = []
    time: int = 0


@dataclass(slots=True)
class Member:
    path: str
    inode: int
    size: int
    modified: float
    live: bool
    order: tuple[bool, int, int, str] | None = None
    cursor: Cursor | None = None
    settled: bool = False  # Nothing is left to read unless the file changes.
    open_gzip: tuple[Tail, Head] | None = None  # Kept during a backlog: seeking in gzip starts over.


class Family:
    def __init__(self, key: str, kind: str, state: FamilyState, inspector: Inspector, once: bool) -> None:
        self.key = key
        self.kind = kind
        self.state = state
        self.paths: set[str] = set()
        self.queue: list[Member] = []
        self.errors: dict[str, str] = {}
        self.troubles: list[Trouble] = []
        self.changed = False
        self._bytes_read = 0
        self.heartbeat = 0.0
        self._inspector = inspector
        self._once = once
        self._members: dict[tuple[int, int, int, str], Member] = {}
        self._now = 0.0
        self._created = False  # A new file has been met, and with it, perhaps, signs of a rotation.
        self._rotated = False

    @property
    def restless(self) -> bool:
        """Wants another look even if no file changes."""
        unsettled = any(not member.settled for member in self._members.values())
        return unsettled or bool(self.errors) or any(cursor.missing == 1 for cursor in self.state.cursors)

    @property
    def behind(self) -> int:
        return sum(max(0, m.size - (m.cursor.offset if m.cursor else 0)) for m in self.queue)

    @property
    def size(self) -> int:
        return sum(member.size for member in self._members.values())

    @property
    def progress(self) -> float:
        return self._bytes_read / (self._bytes_read + self.behind + 1)

    def refresh(self, now: float) -> None:
        """Finds the files that may have something to read."""
        self._now = now
        known, self._members = self._members, {}
        previous = {member.inode: member.cursor for member in known.values()}
        self.errors = {path: why for path, why in self.errors.items() if path in self.paths}
        for path in self.paths:
            try:
                status = os.stat(path)
            except OSError as error:
                self._failed(path, error)
                continue
            if not stat.S_ISREG(status.st_mode):
                continue
            # Without inodes (some network file systems), only the name tells two files apart.
            signature = (status.st_ino, status.st_size, status.st_mtime_ns, "" if status.st_ino else path)
            member = known.get(signature)
            if member is None or member.path != path:
                member = self._meet(path, status, member)
                member.cursor = member.cursor or previous.get(status.st_ino)
            if member.live:
                self.heartbeat = max(status.st_mtime, status.st_ctime)
            self._members[signature] = member
        self.queue = [member for member in self._members.values() if not member.settled]
        if len(self.queue) > 1:
            self.queue.sort(key=self._order)
        elif not self.queue:
            self._account_for_missing()

    def reorder(self) -> None:
        """For when the meaning of the times in the files has changed."""
        if len(self.queue) > 1:
            for member in self.queue:
                member.order = None
            self.queue.sort(key=self._order)

    def read(self) -> Block | None:
        """The next block, or None when the queue is empty."""
        while self.queue:
            member = self.queue[0]
            try:
                block = self._read(member)
            except READ_ERRORS as error:
                self._failed(member.path, error)
                member.open_gzip = block = None
            else:
                self.errors.pop(member.path, None)
            if block:
                return block
            if self.queue:
                self.queue.pop(0)
                if not self.queue:
                    self._account_for_missing()
        return None

    def _meet(self, path: str, status: os.stat_result, renamed: Member | None) -> Member:
        name = os.path.basename(path)
        member = Member(path, status.st_ino, status.st_size, status.st_mtime, split_rotation(name)[0] == name)
        if renamed and renamed.live == member.live:
            member.cursor, member.settled = renamed.cursor, renamed.settled
        return member

    def _order(self, member: Member) -> tuple[bool, int, int, str]:
        if member.order is None:
            tail, name = Tail(member.path, final=False), os.path.basename(member.path)
            try:
                first = self._first_time(Head(tail, self.kind))
            except READ_ERRORS:
                first = 0  # Reading it reports the cause.
            finally:
                tail.close()
            member.order = (member.live, first, -split_rotation(name)[1], name)
        return member.order

    def _first_time(self, head: Head) -> int:
        return next((at for _, at in self._inspector.records(self.kind, head.text())), 0)

    def _failed(self, path: str, error: Exception) -> None:
        if isinstance(error, FileNotFoundError) and not os.path.islink(path):
            return  # Rotated away since it was listed.
        if path not in self.errors:
            self.troubles.append(Trouble(self.kind, False, f"cannot read {path}: {reason(error)}"))
        self.errors[path] = reason(error)

    def _read(self, member: Member) -> Block | None:
        quiet = self._once or abs(self._now - member.modified) > _LATE_WRITE_SECONDS
        final = self._once or self.kind == CORE or (quiet and not member.live)
        tail, head = member.open_gzip or (Tail(member.path, quiet), None)
        member.open_gzip = None
        try:
            if head is None:
                if member.inode and tail.inode() != member.inode and not self._once:
                    self.queue.clear()  # The names have shifted, and so has the order.
                    return None
                head = Head(tail, self.kind)
                member.cursor, has_more = self._locate(member, head, tail)
                if not has_more:
                    member.settled = self._is_still(member)
                    return None
            return self._take(member, head, tail, final)
        finally:
            if not member.open_gzip:
                tail.close()

    def _is_still(self, member: Member) -> bool:
        return self._once or abs(self._now - member.modified) > RACY_SECONDS

    def _locate(self, member: Member, head: Head, tail: Tail) -> tuple[Cursor | None, bool]:
        """The file's cursor, and whether to read on from it."""
        if not head.data:
            return None, False
        fits = [(cursor.fit(head, tail), cursor) for cursor in self._candidates(member)]
        fit, cursor = max(fits, key=lambda f: (f[0], f[1].inode == member.inode, f[1].offset), default=(Fit.NONE, None))
        if cursor and fit is Fit.SAME:
            self._follow(cursor, member)
            return cursor, True
        if cursor and fit is Fit.SHORTER and not member.live:
            return cursor, False  # A copy made before we read on.
        # The same log cut back or edited: offsets mean nothing now, but times do.
        rewritten = cursor and fit and len(head.data) >= 256 and self._first_time(head) < cursor.time
        after = cursor.time if cursor and rewritten else 0
        return Cursor(head.start, head.lines, member.inode, after=after, live=member.live), True

    def _candidates(self, member: Member) -> Iterable[Cursor]:
        return (c for c in self.state.cursors if not (member.live and c.retired and c.inode != member.inode))

    def _follow(self, cursor: Cursor, member: Member) -> None:
        before = (cursor.inode, cursor.live, cursor.missing)
        if cursor.inode == member.inode:
            cursor.retired = not member.live and (cursor.retired or cursor.live)
            cursor.live = member.live
        elif all(other.inode != cursor.inode for other in self._members.values()):
            cursor.inode, cursor.live = member.inode, member.live
        cursor.missing = 0
        self.changed |= before != (cursor.inode, cursor.live, cursor.missing)

    def _take(self, member: Member, head: Head, tail: Tail, final: bool) -> Block | None:
        cursor = member.cursor
        assert cursor is not None
        tail.offset = cursor.offset
        raw: bytes = next(tail, b"")
        taken = frame(raw, head.codec, self.kind, final, cursor.skipping)
        if not taken.used:
            # A rotated file's unfinished last record is taken once late writes are over.
            member.settled = self._is_still(member) and (member.live or final)
            self.changed |= cursor.unread
            cursor.unread = False
            return None
        if len(head.data) < HEAD_BYTES and cursor.offset + taken.used > head.origin + len(head.data):
            # The file has grown since its head was read, and the checksums must cover what is counted.
            grown = Head(tail, self.kind)
            if not grown.data.startswith(head.data) or len(grown.data) == len(head.data):
                return None
            head = grown
        if not cursor.marks:
            self.state.cursors.append(cursor)
            self._created = True
            self._rotated |= not member.live or bool(head.start) or _ROTATION_MARK in taken.text[:200]
        first_line, text = cursor.lines + 1, self._inspector.usual(self.kind, taken.text)
        cursor.advance(head, tail, raw[: taken.used])
        cursor.lines += taken.lines
        cursor.skipping, cursor.unread = taken.skipping, len(raw) >= BLOCK_BYTES
        lines = taken.lines
        if cursor.after:
            records = self._inspector.records(self.kind, text, cursor.time)
            start = next((position for position, at in records if at > cursor.after), len(text))
            skipped = text.count("\n", 0, start)
            first_line, lines, text = first_line + skipped, max(0, lines - skipped), text[start:]
            cursor.after = 0 if text else cursor.after
        previous = cursor.time or self.state.time
        cursor.time = self.state.time = self._inspector.last_time(self.kind, text, previous)
        self.changed = True
        self._bytes_read += taken.used
        if member.path.lower().endswith(".gz"):
            member.open_gzip = tail, head
        written = member.modified if member.live and not cursor.unread else 0
        name = printable(os.path.basename(member.path))
        return Block(self.kind, self.key, name, first_line, text, lines, previous, cursor.time, taken.oversize, written)

    def _account_for_missing(self) -> None:
        """Reports a generation that went away with lines unread, and forgets long-gone ones."""
        created, rotated = self._created, self._rotated
        self._created = self._rotated = False
        if self.errors or not self._members:
            return
        present = {id(member.cursor) for member in self._members.values()}
        in_live = {id(member.cursor) for member in self._members.values() if member.live}
        for cursor in self.state.cursors:
            if cursor.live and id(cursor) in present - in_live:  # Copied away, and the original truncated.
                cursor.live, self.changed = False, True
        orphans = [cursor for cursor in self.state.cursors if id(cursor) not in present]
        for cursor in orphans:
            # A live log that is gone after a rotation had an end that we never saw.
            cursor.unread |= cursor.live and rotated
            cursor.live &= not rotated
            if cursor.unread:
                self.changed = True
                cursor.missing += 1
                if cursor.missing > 1:  # Once may be a listing made in the middle of a rotation.
                    cursor.unread = False
                    message = f"a generation of the {self.kind} log was deleted before it was read to its end"
                    self.troubles.append(Trouble(self.kind, True, message))
        if len(orphans) > _MAX_ORPHANS and created:
            dropped = {id(cursor) for cursor in orphans[:-_MAX_ORPHANS]}
            self.state.cursors[:] = [cursor for cursor in self.state.cursors if id(cursor) not in dropped]
