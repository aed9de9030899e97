"""What any daemon's own log says about it: its version and how it died."""

from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import SHADOW, STARTER
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim

_MAX_STARTERS = 2000


class Build(Struct, array_like=True):
    at: int = 0
    version: str = UNKNOWN
    platform: str = UNKNOWN


class ProcessesState(Struct):
    builds: dict[str, Build] = {}
    starter_starts: dict[str, int] = {}  # By stream.


class ProcessTracker(Tracker):
    def __init__(self, state: ProcessesState, context: Context) -> None:
        self._state = state
        self._store = context.store
        self._observations = context.observations

    def handlers(self) -> Handlers:
        return {
            ev.ProcessStarted: self._started,
            ev.VersionSeen: self._build,
            ev.PlatformSeen: self._build,
            ev.Fatal: self._fatal,
            ev.CrashDump: self._dump,
        }

    def gauges(self, now: float) -> Iterator[Sample]:
        for daemon, build in self._state.builds.items():
            yield catalog.DAEMON_INFO, (daemon, build.version, build.platform), 1

    @only_in(STARTER)
    def _started(self, event: ev.ProcessStarted) -> None:
        starts = self._state.starter_starts
        starts.pop(event.origin.stream, None)
        starts[event.origin.stream] = event.origin.at
        trim(starts, _MAX_STARTERS)

    def _build(self, event: ev.VersionSeen | ev.PlatformSeen) -> None:
        build = self._state.builds.setdefault(event.origin.daemon, Build())
        if event.origin.at >= build.at:  # Starters' logs are read in no order.
            build.at = event.origin.at
            if isinstance(event, ev.VersionSeen):
                build.version = event.version
            else:
                build.platform = event.platform

    def _fatal(self, event: ev.Fatal) -> None:
        origin = event.origin
        subject = (origin.daemon, event.file, event.source_line)
        self._store.add(catalog.FATAL_ERRORS, *subject, at=origin.at)
        if origin.daemon == SHADOW:
            return  # `ErrorTracker` notes those, beside their usual rate.
        seen = self._observations.note("fatal", subject, origin, origin.job)
        seen.facts["message"] = redact(event.message)
        if (started := self._state.starter_starts.pop(origin.stream, None)) and origin.at >= started:
            seen.lasted(origin.at - started)

    def _dump(self, event: ev.CrashDump) -> None:
        origin = event.origin
        seen = self._observations.note("dump", [origin.daemon, event.function], origin)
        if not origin.at:
            seen.facts["undated"] = "yes"
        if seen.count == 1:
            seen.show(event.frames)
