"""Text, however an editor or a tool saved it."""

import codecs
import re


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("htcondor-cp1252", _as_cp1252)


def utf16_codec(head: bytes) -> str:
    """The UTF-16 codec that a file needs, or "" for one byte a character."""
    sample = head[:40]
    for codec, mark, zeros in (("utf-16-le", codecs.BOM_UTF16_LE, 1), ("utf-16-be", codecs.BOM_UTF16_BE, 0)):
        unmarked = len(sample) >= 8 and not any(sample[zeros::2]) and all(sample[1 - zeros :: 2])
        if unmarked or sample.startswith(mark):
            return codec
    return ""


def plain_text(text: str) -> str:
    """Without what a copy picks up on its way: BOMs, a web page's no-break spaces, grep's colours."""
    if not text.isascii():
        text = text.replace("\ufeff", "").replace("\xa0", " ")
    return re.sub(r"\x1b\[[\d;]*[mK]", "", text) if "\x1b" in text else text


def whole_text(raw: bytes) -> str:
    """A small file that a person saved, with Unix line ends."""
    codec = utf16_codec(raw)
    text = raw.decode(codec, "replace") if codec else raw.decode("utf-8", "htcondor-cp1252")
    return re.sub(r"\r+\n?", "\n", plain_text(text))
