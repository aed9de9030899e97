"""pygtail, made to read binary blocks from a position that the caller keeps.

Stock pygtail reads text a line at a time, stores its own offset file and follows one rotation by name.
Here the position belongs in the checkpoint with the counters, and `family` follows rotation by content.
This is the only file that depends on pygtail's private methods.
"""

import contextlib
import gzip
import io
import os

from pygtail import Pygtail

BLOCK_BYTES = 512 * 1024
# Once glibc has freed a buffer this large, it keeps smaller ones for reuse. Otherwise every block is
# mapped and faulted in afresh, which costs a twentieth of the exporter's time.
bytes(6 * BLOCK_BYTES)


class Tail(Pygtail):  # type: ignore[misc]
    """`next()` gives up to a block from `offset`. The caller moves `offset` past what it has used."""

    offset: int
    fh: io.BufferedIOBase | None = None

    def __init__(self, path: str, final: bool = True) -> None:
        super().__init__(path, offset_file=os.devnull, save_on_end=False)
        self._final = final

    def peek(self, offset: int, length: int) -> bytes:
        handle = self._filehandle()
        chunks: list[bytes] = []
        try:
            handle.seek(offset)
            while length > 0 and (chunk := handle.read1(length)):
                chunks.append(chunk)
                length -= len(chunk)
        except EOFError:
            # A gzip file with no end is still being written, or was cut short. What it has is good.
            if self._final and not chunks:
                raise
        return b"".join(chunks)

    def inode(self) -> int:
        return os.fstat(self._filehandle().fileno()).st_ino

    def close(self) -> None:
        if self.fh:
            with contextlib.suppress(OSError):
                self.fh.close()

    def _filehandle(self) -> io.BufferedIOBase:
        if self.fh is None or self.fh.closed:
            compressed = self.filename.lower().endswith(".gz")
            self.fh = gzip.open(self.filename) if compressed else open(self.filename, "rb")  # noqa: SIM115
        return self.fh

    def _get_next_line(self) -> bytes:
        if block := self.peek(self.offset, BLOCK_BYTES):
            return block
        raise StopIteration

    def _is_new_file(self) -> bool:
        return False

    def __del__(self) -> None:
        self.close()
