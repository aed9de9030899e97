"""pygtail, made to read binary blocks from a position that the caller keeps.

Stock pygtail reads text a line at a time, stores its own offset file and follows one rotation by name.
Here the position belongs in the checkpoint with the counters, and `family` follows rotation by content.
This is the only file that depends on pygtail's private methods.
"""

import contextlib
import io
import os

from pygtail import Pygtail

from htcondor_exporter.reading.compression import MAGIC, MAGIC_BYTES, Unpacked

READ_ERRORS = (OSError, EOFError)
BLOCK_BYTES = 512 * 1024
_MAX_UNPACKED_FOR_A_LOOK = 64_000_000
# Once glibc has freed a buffer this large, it keeps smaller ones for reuse. Otherwise every block is
# mapped and faulted in afresh, which costs a twentieth of the exporter's time.
bytes(6 * BLOCK_BYTES)


class Tail(Pygtail):  # type: ignore[misc]
    """`next()` gives up to a block from `offset`. The caller moves `offset` past what it has used."""

    offset: int
    fh: io.BufferedIOBase | None = None

    def __init__(self, path: str, final: bool = True, inode: int = 0) -> None:
        """With `inode`, the file counts as gone once a rotation has given its name to another."""
        super().__init__(path, offset_file=os.devnull, save_on_end=False)
        self._final = final
        self._inode = inode
        self._unpacked: Unpacked | None = None

    @property
    def compressed(self) -> bool:
        """Known once the file has been looked at."""
        return self._unpacked is not None

    def peek(self, offset: int, length: int) -> bytes:
        handle = self._filehandle()
        if self._unpacked:
            try:
                return self._unpacked.peek(offset, length)
            except EOFError:
                # It is still being written, or was cut short.
                if self._final:
                    raise
                return b""
        chunks: list[bytes] = []
        handle.seek(offset)
        while length > 0 and (chunk := handle.read1(length)):
            chunks.append(chunk)
            length -= len(chunk)
        return b"".join(chunks)

    def ending(self, length: int) -> tuple[int, bytes]:
        """The last bytes, and where they start."""
        size = self.size()
        if self._unpacked:
            return self._unpacked.ending(length, _MAX_UNPACKED_FOR_A_LOOK)
        start = max(0, size - length) & ~1
        return start, self.peek(start, length + 1)

    def size(self) -> int:
        return os.fstat(self._filehandle().fileno()).st_size

    def inode(self) -> int:
        return os.fstat(self._filehandle().fileno()).st_ino

    def close(self) -> None:
        if self.fh:
            with contextlib.suppress(OSError):
                self.fh.close()

    def _filehandle(self) -> io.BufferedIOBase:
        if self.fh is None or self.fh.closed:
            self.fh = file = open(self.filename, "rb")  # noqa: SIM115
            if self._inode not in (0, self.inode()):
                file.close()
                raise FileNotFoundError(self.filename)
            magic = file.read1(MAGIC_BYTES)
            self._unpacked = Unpacked(file, magic) if magic.startswith(MAGIC) else None
        return self.fh

    def _get_next_line(self) -> bytes:
        if block := self.peek(self.offset, BLOCK_BYTES):
            return block
        raise StopIteration

    def _is_new_file(self) -> bool:
        return False

    def __del__(self) -> None:
        self.close()
