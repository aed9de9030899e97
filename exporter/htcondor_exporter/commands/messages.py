"""The exporter's own messages, on standard error."""

import json
import logging
import time

from htcondor_exporter.condor.secrets import printable

LEVELS = {"debug": logging.DEBUG, "info": logging.INFO, "warn": logging.WARNING, "error": logging.ERROR}
FORMATS = ("logfmt", "json")


class _Formatter(logging.Formatter):
    def __init__(self, style: str | None) -> None:
        super().__init__()
        self._form = style

    def format(self, record: logging.LogRecord) -> str:
        level = record.levelname.lower().replace("warning", "warn")
        message = printable(super().format(record))
        if self._form is None:
            return f"htcondor-exporter: {record.levelname.lower()}: " + message.replace("\n", "\\n")
        stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(record.created))
        if self._form == "json":
            return json.dumps({"time": stamp, "level": level, "msg": message})
        return f"time={stamp} level={level} msg={json.dumps(message, ensure_ascii=False)}"


def configure(level: str, style: str | None) -> None:
    """With no style, messages are plain lines for a person at a terminal."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(style))
    logging.basicConfig(level=LEVELS[level], handlers=[handler], force=True)
    # A failed handshake or a refused password is the client's business, and would flood the log.
    for noisy in ("tornado.access", "tornado.general", "asyncio"):
        logging.getLogger(noisy).setLevel(logging.DEBUG if level == "debug" else logging.CRITICAL)
