"""Compressed files, known by their first bytes since a name can say anything."""

import io
from collections.abc import Callable
from typing import IO, Protocol

MAGIC_BYTES = 6
_CHUNK = 128 * 1024
_KEPT = 8192  # Before the last position asked for, since a cursor checks the bytes that it has just read.


class _Stream(Protocol):
    def read1(self, size: int, /) -> bytes: ...


class _Zstd:
    """The library's own reader takes a file that was cut short for a whole one."""

    def __init__(self, file: IO[bytes]) -> None:
        import zstandard

        self._file = file
        self._new_frame = zstandard.ZstdDecompressor().decompressobj
        self._frame = self._new_frame()

    def read1(self, _: int, /) -> bytes:
        # Little input at a time bounds the output.
        while packed := (self._frame.eof and self._frame.unused_data) or self._file.read(1024):
            if self._frame.eof:
                self._frame = self._new_frame()
            if data := self._frame.decompress(packed):
                return data
        if not self._frame.eof:
            raise EOFError("Compressed file ended before the end-of-stream marker was reached")
        return b""


def _gzip(file: IO[bytes]) -> _Stream:
    import gzip

    return gzip.GzipFile(fileobj=file)


def _xz(file: IO[bytes]) -> _Stream:
    import lzma

    return lzma.LZMAFile(file)


def _bzip2(file: IO[bytes]) -> _Stream:
    import bz2

    return bz2.BZ2File(file)


def _zip(file: IO[bytes]) -> _Stream:
    import zipfile

    if not zipfile.is_zipfile(file):
        raise EOFError("the zip file has no end")
    archive = zipfile.ZipFile(file)
    names = archive.namelist()
    member = archive.open(names[0]) if len(names) == 1 else None  # Several files are a bundle, not a log.
    return member if isinstance(member, io.BufferedIOBase) else io.BytesIO()


def _unsupported(_: IO[bytes]) -> _Stream:
    raise OSError("its compression is not one of gzip, xz, bzip2, zstd and zip")


_OPENERS: dict[tuple[bytes, ...], Callable[[IO[bytes]], _Stream]] = {
    (b"\x1f\x8b",): _gzip,
    (b"\xfd7zXZ", b"]\0\0\x80\0"): _xz,
    tuple(b"BZh%d" % level for level in range(1, 10)): _bzip2,
    (b"\x28\xb5\x2f\xfd", b"\x50\x2a\x4d\x18"): _Zstd,
    (b"PK\x03\x04",): _zip,
    (b"\x04\x22\x4d\x18", b"\x1f\x9d", b"\x89LZO", b"LZIP", b"7z\xbc\xaf"): _unsupported,
}
MAGIC = tuple(magic for group in _OPENERS for magic in group)


class Unpacked:
    """A compressed file's content by position. Going forward is cheap, and going far back starts over."""

    def __init__(self, file: IO[bytes], magic: bytes) -> None:
        self._file = file
        self._open = next(opener for group, opener in _OPENERS.items() if magic.startswith(group))
        self._stream: _Stream | None = None
        self._window = bytearray()
        self._start = 0
        self._error: Exception | None = None

    def peek(self, offset: int, length: int) -> bytes:
        """Raises only where there is nothing to give: what comes before damage is good."""
        if offset < self._start:
            self._stream, self._window, self._start, self._error = None, bytearray(), 0, None
        while self._start + len(self._window) < offset + length and self._more():
            self._drop(offset - _KEPT)
        data = bytes(self._window[offset - self._start : offset - self._start + length])
        if self._error and not data:
            raise self._error
        return data

    def ending(self, length: int, limit: int) -> tuple[int, bytes]:
        """The last bytes within the first `limit`, and where they start."""
        self.peek(0, 1)
        while self._start < limit and self._more():
            self._drop(self._start + len(self._window) - length)
        self._drop(self._start + len(self._window) - length)
        return self._start, bytes(self._window)

    def _drop(self, until: int) -> None:
        dropped = max(0, min(until - self._start, len(self._window))) & ~1  # Keeps UTF-16 aligned.
        del self._window[:dropped]
        self._start += dropped

    def _more(self) -> bool:
        if self._error:
            return False
        try:
            if self._stream is None:
                self._file.seek(0)
                self._stream = self._open(self._file)
            chunk = self._stream.read1(_CHUNK)
        except (OSError, EOFError) as error:
            self._error = error
        except Exception as error:  # Each library has its own class for damaged data.
            self._error = OSError(f"it is damaged: {error}")
        else:
            self._window += chunk
            return bool(chunk)
        return False
