"""Asks HTCondor's configuration again, on a thread, since its tool can hang for as long as DNS does."""

import contextlib
import threading

from htcondor_exporter.errors import Failure
from htcondor_exporter.reading import sources
from htcondor_exporter.settings.config import Config, Discovered

_FIRST_RETRY_SECONDS = 5
_URGENT_SECONDS = 60
_ROUTINE_SECONDS = 1800
_PATIENCE_SECONDS = 120
_DISCOVERED = ("log_dir", "event_log", "epoch_history", "time_format", "problem", "daemons", "moved", "unwritten")


class Rediscovery:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._asked_at: float | None = None
        self._retry = _FIRST_RETRY_SECONDS
        self._thread: threading.Thread | None = None
        self._found: Config | None = None

    def poll(self, now: float, urgent: bool) -> Config | None:
        """Settings that differ from those in force, once there are any."""
        config = self._config
        if not isinstance(config, Discovered) or not config.given or (self._thread and self._thread.is_alive()):
            return None
        if found := self._found:
            self._found = None
            return found
        if self._asked_at is None:
            self._asked_at = now
        elif abs(now - self._asked_at) >= (self._retry if urgent else _ROUTINE_SECONDS):
            self._asked_at, self._retry = now, min(2 * self._retry, _URGENT_SECONDS)
            self._thread = threading.Thread(target=self._ask, args=(config.given,), name="discovery", daemon=True)
            self._thread.start()
        return None

    def _ask(self, given: Config) -> None:
        from htcondor_exporter.settings import discovery

        with contextlib.suppress(Failure):
            answer = discovery.discover(given, _PATIENCE_SECONDS)
            # `given` may hold changes that wait for a restart.
            keys = _DISCOVERED if not given.log_dir or given.log_dir == self._config.log_dir else ()
            found = self._config.changed(**{key: getattr(answer, key) for key in keys})
            if not answer.problem and found != self._config:
                sources.of_host(found)  # Fails if its log folder cannot be read.
                self._found = found
