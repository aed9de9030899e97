"""What `serve` and whoever runs it tell each other: signals in, and systemd's notifications out."""

import contextlib
import faulthandler
import os
import signal
import socket
import threading
from collections.abc import Iterator

STOP_SECONDS = 15  # Within the 30 s that Kubernetes allows.
_STDERR = 2


class Interrupted(BaseException):
    """Not an Exception, so that nothing on the way out swallows it."""


class Supervision:
    def __init__(self) -> None:
        self.stop, self.reload = threading.Event(), threading.Event()
        self._stopping = self._interruptible = False
        # Taken out of the environment, so that HTCondor's tools do not speak for this process.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        self._systemd = "\0" + address[1:] if address.startswith("@") else address
        faulthandler.enable(_STDERR)  # The watchdog's SIGABRT then leaves a trace of what hung.
        signal.signal(signal.SIGTERM, self._on_stop)
        signal.signal(signal.SIGINT, self._on_stop)
        if hasattr(signal, "SIGHUP"):
            signal.signal(signal.SIGHUP, lambda *_: _set(self.reload))

    def tell(self, **fields: object) -> None:
        """sd_notify(3). Does nothing outside systemd."""
        if self._systemd:
            message = "\n".join(f"{key}={' '.join(str(value).split())[:300]}" for key, value in fields.items())
            with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sock:
                sock.settimeout(1)
                sock.sendto(message.encode(errors="replace"), self._systemd)

    @contextlib.contextmanager
    def interruptible(self) -> Iterator[None]:
        """For a wait that changes nothing, which a request to stop ends at once by raising Interrupted."""
        self._interruptible = True
        try:
            if self._stopping:
                raise Interrupted
            yield
        finally:
            self._interruptible = False

    def _on_stop(self, *_: object) -> None:
        if self._stopping:
            return
        self._stopping = True
        # This timer needs nothing of Python's. To end abruptly is safe, since the state is written all or nothing.
        faulthandler.dump_traceback_later(STOP_SECONDS, exit=True, file=_STDERR)
        _set(self.stop)
        if self._interruptible:
            raise Interrupted


def _set(event: threading.Event) -> None:
    # From a thread, because a handler can interrupt this one while it holds the event's lock.
    threading.Thread(target=event.set).start()
