"""One log with its rotated generations and its copies, read oldest first and each record once.

Names and inodes only say that something may have changed. What a file is gets decided from its
content, on the handle that then reads it, so no rotation between the two can mislead.
"""

import math
import os
import stat
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakSet

from msgspec import Struct

from htcondor_exporter.condor.lognames import CORE, EVENTS, SITE, split_rotation
from htcondor_exporter.condor.secrets import printable
from htcondor_exporter.errors import reason
from htcondor_exporter.parsing.clock import DAY
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.reading import ends, repeats
from htcondor_exporter.reading.cursor import HEAD_BYTES, Cursor, Fit, Head
from htcondor_exporter.reading.framing import frame
from htcondor_exporter.reading.member import Member, Rank
from htcondor_exporter.reading.neighbours import RECORDS_TO_CLEAR, Neighbours, OtherLogs
from htcondor_exporter.reading.repeated_hour import RepeatedHour
from htcondor_exporter.reading.tail import BLOCK_BYTES, READ_ERRORS, Tail

# Another shadow may still append to a file that has just been renamed.
_LATE_WRITE_SECONDS = 10
# A file or folder changed this recently can change again without its size or time showing it.
RACY_SECONDS = 2
_DAMAGED_RETRY_SECONDS = 60
_WATCHED_SECONDS = 1800
_MAX_ORPHANS = 32
_MAX_OPEN = 32 if os.name == "posix" else 0  # Windows would not let HTCondor rotate an open file.
ROTATION_MARK = "Now in new log file"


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
    milestones: Sequence[int] = ()  # Of its text, if they are known.


class Trouble(NamedTuple):
    kind: str
    gap: bool  # Otherwise a read error.
    message: str


class FamilyState(Struct, omit_defaults=True):
    cursors: list[Cursor] = []
    time: int = 0
    named: bool = False  # It has had a file under HTCondor's own name for it.
    current: bool = False  # It has been read to its end once.
    forgotten: int = 0  # The end of the newest generation whose cursor was dropped.
    gone: float = 0  # Since when no file has had that name.
    vanished: bool = False  # And what was read last is under no other name either.
    gap: float = 0  # When lines were last lost.


class Shared(NamedTuple):
    """What all the logs of one follower have in common."""

    parser: Parser
    once: bool
    hour: RepeatedHour
    events: repeats.SharedEvents
    other_logs: OtherLogs
    opened: WeakSet[Tail]


class Family:
    def __init__(self, key: str, kind: str, state: FamilyState, shared: Shared) -> None:
        self.key = key
        self.kind = kind
        self.state = state
        self.paths: dict[str, Rank] = {}
        self.queue: list[Member] = []
        self.errors: dict[str, str] = {}
        self.troubles: list[Trouble] = []
        self.changed = False
        self.heartbeat = 0.0
        self.unwatched = not shared.once  # The live file may have been written to and replaced since the last look.
        self._bytes_read = 0
        self._shared = shared
        self._parser = shared.parser
        self._once = shared.once
        self._files = Neighbours(kind, shared.parser, shared.other_logs)
        self._members: dict[tuple[int, int, int, str], Member] = {}
        self._now = self._at_end = 0.0
        self._created = False  # A new file has been met, and with it, perhaps, signs of a rotation.
        self._rotated = False
        self._at_rest = False

    @property
    def restless(self) -> bool:
        """Wants another look even if no file changes."""
        if self._at_rest:
            return False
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

    @property
    def position(self) -> int:
        """The time up to which the log has been read, or before which it has nothing."""
        return self.state.time or (max(0, self._files.first(self.queue[0]) - 1) if self.queue else 0)

    @property
    def path(self) -> str:
        """The file that stands for the log."""
        return min(self.paths, key=lambda path: (self.paths[path], len(path), path))

    @property
    def blind(self) -> bool:
        """The file that is written to cannot be read."""
        return any(self.paths.get(path) is Rank.OWN or not self.state.named for path in self.errors)

    def newest(self, count: int) -> list[Member]:
        """The files most likely to hold the log's end, that one first. Copies only stand in for the log itself."""
        members = [member for member in self._members.values() if member.size]
        own = [member for member in members if member.rank is not Rank.OTHER]
        return sorted(own or members, key=lambda m: (m.live, m.modified, self._files.first(m)), reverse=True)[:count]

    def in_order(self) -> list[str]:
        return [member.path for member in self._files.in_order(list(self._members.values()))]

    def refresh(self, now: float) -> None:
        """Finds the files that may have something to read."""
        self._now = now
        if self._at_rest and self._is_unchanged():
            self._at_end = now
            return
        self._at_rest = False
        known, self._members = self._members, {}
        previous = {member.inode: member.cursor for member in known.values()}
        self.errors = {path: why for path, why in self.errors.items() if path in self.paths}
        named = self.state.named or any(rank is not Rank.OTHER for rank in self.paths.values())
        touched = 0.0
        for path, rank in self.paths.items():
            try:
                status = os.stat(path)
            except OSError as error:
                self._failed(path, error)
                continue
            if not stat.S_ISREG(status.st_mode):
                continue
            live = rank is Rank.OWN if named else _is_unrotated(path)
            # Without inodes (some network file systems), only the name tells two files apart.
            signature = (status.st_ino, status.st_size, status.st_mtime_ns, "" if status.st_ino else path)
            if signature in self._members and self._members[signature].rank <= rank:
                continue  # A link to a file that we have.
            member = before = known.get(signature)
            if member is None or member.path != path or member.live != live:
                member = Member(path, status.st_ino, status.st_size, status.st_mtime, rank, live)
                member.settled = bool(before and before.live == live and before.settled)
                member.cursor = previous.get(status.st_ino)
            if live:
                touched = max(touched, status.st_mtime, status.st_ctime)
            self._members[signature] = member
        self.heartbeat = touched or self.heartbeat
        self._note_presence()
        self.queue = self._files.in_order([m for m in self._members.values() if not m.settled and m.retry_at <= now])
        if not self.queue:
            self._reached_the_end()
            self._at_rest = not self.restless

    def reorder(self) -> None:
        """For when the meaning of the times in the files has changed."""
        for member in self._members.values():
            member.first = None
        self.queue = self._files.in_order(self.queue)

    def read(self) -> Block | None:
        """The next block, or None when the queue is empty."""
        while self.queue:
            member = self.queue[0]
            try:
                block = self._read(member)
            except READ_ERRORS as error:
                self._failed(member.path, error)
                member.opened = block = None
            else:
                self.errors.pop(member.path, None)
            if block:
                return block
            if self.queue:
                self.queue.pop(0)
                if not self.queue:
                    self._reached_the_end()
        return None

    def _is_unchanged(self) -> bool:
        """The quick look that most polls of most logs end with. It also takes the heartbeat."""
        if self.unwatched or len(self.paths) != len(self._members):
            return False
        for signature, member in self._members.items():
            try:
                status = os.stat(member.path)
            except OSError:
                return False
            if (status.st_ino, status.st_size, status.st_mtime_ns) != signature[:3] or member.path not in self.paths:
                return False
            if member.live and status.st_ctime > self.heartbeat:
                self.heartbeat = status.st_ctime
            elif member.live and self.heartbeat > self._now + RACY_SECONDS:
                return False  # The clock was set back, and the heartbeat has to follow it.
        return True

    def _note_presence(self) -> None:
        state = self.state
        before = (state.named, state.gone)
        if any(member.rank is Rank.OWN for member in self._members.values()):
            state.named, state.gone, state.vanished = True, 0, False
        elif state.named and not state.gone:
            state.gone = self._now
        self.changed |= before != (state.named, state.gone)

    def _failed(self, path: str, error: Exception) -> None:
        if isinstance(error, FileNotFoundError) and not os.path.islink(path):
            return  # Rotated away since it was listed.
        if path not in self.errors:
            self.troubles.append(Trouble(self.kind, False, f"cannot read {path}: {reason(error)}"))
        self.errors[path] = reason(error)

    def _read(self, member: Member) -> Block | None:
        quiet = self._once or abs(self._now - member.modified) > _LATE_WRITE_SECONDS
        final = self._once or self.kind == CORE or (quiet and not member.live)
        tail, head = member.opened or (Tail(member.path, quiet), None)
        member.opened = None
        try:
            # Since the last block, the file may have been emptied and filled again.
            if head is None or not (tail.compressed or (member.cursor and member.cursor.fit(head, tail) is Fit.SAME)):
                if member.inode and tail.inode() != member.inode and not self._once:
                    self.queue.clear()  # The names have shifted, and so has the order.
                    return None
                head = Head(tail, self.kind)
                member.cursor, has_more = self._locate(member, head, tail)
                if not has_more:
                    member.settled = self._is_still(member)
                    return None
            return self._take(member, head, tail, final)
        except READ_ERRORS:
            # Reaching the damage again means unpacking all that comes before it.
            member.retry_at = self._now + _DAMAGED_RETRY_SECONDS * tail.compressed
            raise
        finally:
            if not member.opened:
                tail.close()

    def _is_still(self, member: Member) -> bool:
        return self._once or abs(self._now - member.modified) > RACY_SECONDS

    def _locate(self, member: Member, head: Head, tail: Tail) -> tuple[Cursor | None, bool]:
        """The file's cursor, and whether to read on from it."""
        if not head.data:
            return None, False
        fits = [(cursor.fit(head, tail), cursor) for cursor in self.state.cursors if cursor.thinned <= member.rank]
        fits = [(fit, cursor) for fit, cursor in fits if fit and not self._is_new_twin(member, head, cursor)]
        fit, cursor = max(fits, key=lambda f: (f[0], f[1].inode == member.inode, f[1].offset), default=(Fit.NONE, None))
        if cursor and fit is Fit.SAME:
            own = (other for other in self._members.values() if other.rank is Rank.OWN)
            if member.rank is Rank.OTHER and any(self._files.fits(other, cursor) for other in own):
                return cursor, False  # Whatever more the copy has, the log has too.
            self._follow(cursor, member)
            return cursor, True
        if cursor and fit is Fit.SHORTER and not member.live:
            return cursor, False  # A copy made before we read on.
        # The same log cut back or edited: offsets mean nothing now, but times do.
        if cursor and member.rank is Rank.OWN:
            cursor.live = False  # It has not gone away, so there is no gap.
        rewritten = cursor and len(head.data) >= 256 and self._began(head) < cursor.time
        after = cursor.time if cursor and rewritten else self._counted_until(member)
        suspect = 0 if member.rank is Rank.OWN or self.kind == CORE else RECORDS_TO_CLEAR
        return Cursor(head.start, head.lines, member.inode, after=after, live=member.live, suspect=suspect), True

    def _is_new_twin(self, member: Member, head: Head, cursor: Cursor) -> bool:
        """A new log can start just as the one before it did, if that one lasted less than a second."""
        replaced = member.rank is Rank.OWN and cursor.retired and cursor.inode != member.inode
        return replaced and self._began(head) >= cursor.time

    def _began(self, head: Head) -> float:
        """A site's file may have no times, and then nothing shows that it is not new."""
        return self._files.first_time(head) or (math.inf if self.kind == SITE else 0)

    def _counted_until(self, member: Member) -> int:
        """For a file that turns up late: anything this old was counted from another file, or is before our time."""
        if member.live or not self.state.current:
            return 0
        if member.rank is Rank.GENERATION:
            return self.state.forgotten if self._files.first(member) < self.state.forgotten else 0
        on_disk = (self._files.first(other) for other in self._members.values() if other.rank is not Rank.OTHER)
        return min([self.state.time, *filter(None, on_disk)])

    def _follow(self, cursor: Cursor, member: Member) -> None:
        before = (cursor.inode, cursor.live, cursor.missing)
        if cursor.inode == member.inode:
            cursor.retired = not member.live and (cursor.retired or cursor.live)
            cursor.live = member.live
        elif member.rank is Rank.OWN or all(other.inode != cursor.inode for other in self._members.values()):
            cursor.inode, cursor.live = member.inode, member.live
        if member.rank is Rank.OWN:
            cursor.suspect = 0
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
            self._rotated |= member.rank is Rank.GENERATION or bool(head.start) or ROTATION_MARK in taken.text[:200]
        first_line = cursor.lines + 1
        cursor.advance(head, tail, raw[max(0, taken.used - HEAD_BYTES) : taken.used], taken.used)
        cursor.lines += taken.lines
        cursor.skipping, cursor.unread = taken.skipping, len(raw) >= BLOCK_BYTES
        self.changed = True
        self._bytes_read += taken.used
        opened = self._shared.opened
        if tail.compressed or (cursor.unread and (tail in opened or len(opened) < _MAX_OPEN)):
            member.opened = tail, head
            opened.add(tail)

        aside = member.rank is Rank.OTHER
        previous = cursor.time or (0 if aside else self.state.time)
        text = self._parser.usual(self.kind, taken.text)
        text, left_out = self._files.new_part(member, head, text, self._members.values(), self.state.cursors)
        if self.kind == SITE and not self._parser.last_stamp(SITE, text):
            previous = self._written_at(member)
        text, cursor.time = self._dated(member, cursor, text, previous)
        if self.kind == EVENTS and (spans := list(self._shared.events.repeated(self.key, text, previous))):
            text, more = repeats.without(text, spans)
            left_out += more
        time = self.state.time = max(cursor.time, self.state.time) if aside else cursor.time
        written = member.modified if member.live and not cursor.unread else 0
        name, lines = printable(os.path.basename(member.path)), max(0, taken.lines - left_out)
        known = taken.milestones if text is taken.text else ()
        return Block(self.kind, self.key, name, first_line, text, lines, previous, time, taken.oversize, written, known)

    def _written_at(self, member: Member) -> int:
        """For lines that have no time. A copy's own time can be long after the logs' end."""
        end = self._parser.clock.anchor
        return int(end if self._once and member.modified > end + DAY else min(member.modified, self._now))

    def _dated(self, member: Member, cursor: Cursor, text: str, previous: int) -> tuple[str, int]:
        """The text with no stamp that can mean two times, and the time at which it ends."""
        parser, kind = self._parser, self.kind
        last = parser.last_time(kind, text, 0)
        if not last:
            return text, previous
        if kind != SITE and parser.clock.may_repeat(previous or self._files.first(member) or last, last):
            watched = (
                (self._at_end, self._now) if self._now - self._at_end < _WATCHED_SECONDS and member.live else (0, 0)
            )
            text = self._shared.hour.settle(kind, text, previous, watched)
            last = parser.last_time(kind, text, previous)
        # A second line in the same future shows that the clock has really moved.
        before = cursor.ahead if 0 < last - cursor.ahead < DAY else previous
        end = ends.believed(parser, kind, text, before, last, max(member.modified, parser.clock.anchor))
        end = last if before != previous else end
        cursor.ahead = 0 if end == last else last
        return text, end

    def _reached_the_end(self) -> None:
        if not self._once:
            self._at_end = self._now
            self.changed |= bool(self.state.time) and not self.state.current
            self.state.current |= bool(self.state.time)
            self._account_for_missing()

    def _account_for_missing(self) -> None:
        """Reports a generation that went away with lines unread, and forgets long-gone ones."""
        state = self.state
        created, rotated = self._created, self._rotated
        self._created = self._rotated = False
        present = {id(member.cursor) for member in self._members.values()}
        orphans = [cursor for cursor in state.cursors if id(cursor) not in present]
        if state.gone and not state.vanished and (not self._members or any(cursor.live for cursor in orphans)):
            state.vanished = self.changed = True
        if (
            self.blind
            or not self._members
            or any(m.path in self.errors and not m.cursor for m in self._members.values())
        ):
            return
        went_on = not created and any(m.live and m.cursor and m.cursor.marks for m in self._members.values())
        rotated |= self.unwatched and state.named and not went_on
        self.unwatched = False
        in_live = {id(member.cursor) for member in self._members.values() if member.live}
        for cursor in state.cursors:
            if cursor.live and id(cursor) in present - in_live:  # Copied away, and the original truncated.
                cursor.live, self.changed = False, True
        for cursor in orphans:
            # A live log that is gone after a rotation had an end that we never saw.
            cursor.unread |= cursor.live and rotated
            cursor.live &= not rotated and not created
            if cursor.unread:
                self.changed = True
                cursor.missing += 1
                if cursor.missing > 1:  # Once may be a listing made in the middle of a rotation.
                    cursor.unread, state.gap = False, self._now
                    message = f"a generation of the {self.kind} log went away before it was read to its end"
                    self.troubles.append(Trouble(self.kind, True, message))
        if len(orphans) > _MAX_ORPHANS and created:
            dropped = orphans[:-_MAX_ORPHANS]
            state.forgotten = min(state.time, max(state.forgotten, *(cursor.time for cursor in dropped)))
            state.cursors[:] = [cursor for cursor in state.cursors if all(cursor is not gone for gone in dropped)]


def _is_unrotated(path: str) -> bool:
    name = os.path.basename(path)
    return split_rotation(name)[0] == name
