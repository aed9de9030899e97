"""File transfers: bytes moved, bytes thrown away, and failures, each of which writes several lines."""

from msgspec import Struct

from htcondor_exporter.condor.codes import UNKNOWN
from htcondor_exporter.condor.lognames import HISTORY, SCHEDD, SHADOW, STARTER
from htcondor_exporter.metrics import catalog
from htcondor_exporter.observations.activity import TRANSFER_BYTES
from htcondor_exporter.observations.observation import add_to
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.queue_events import TransferWasSlow
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim

# A starter's or the schedd's failure lines this far apart are about different transfers.
_SAME_TRANSFER_SECONDS = 600
_MAX_OPEN = 2000
SLOW = {"input": "slow_input", "output": "slow_output"}  # Observations, by log and server.
STALLED = "stalled_input"  # A condition.
STALLED_SECONDS = 1800


def direction_of(daemon: str, receiving: bool) -> str:
    """A shadow receives a job's output. A starter receives its input, and so does a schedd that spools."""
    return "output" if receiving == (daemon == SHADOW) else "input"


class TransfersState(Struct):
    failing: dict[str, tuple[int, str]] = {}  # The time of the last line, and the direction.
    slow_until: int = 0  # The last slow one in the history, which is read again after a restart.


class TransferTracker(Tracker):
    """Leaves the shadows' failures to the run tracker, which knows where each run begins and ends."""

    def __init__(self, state: TransfersState, context: Context) -> None:
        self._state = state
        self._failing = state.failing
        self._slow_until = state.slow_until
        self._store = context.store
        self._observations = context.observations

    def handlers(self) -> Handlers:
        return {
            ev.BytesConsumed: self._consumed,
            ev.TransferFailed: self._failed,
            ev.Transferred: self._transferred,
            TransferWasSlow: self._slow,
            ev.ProcessStarted: self._process_started,
        }

    def found(self, log: str) -> None:
        if log in (SHADOW, STARTER, SCHEDD):
            self._store.declare(catalog.CONSUMED_BYTES, [(log,)])
            self._store.declare(catalog.TRANSFER_FAILURES, [(log, way, UNKNOWN) for way in ("input", "output")])

    def _consumed(self, event: ev.BytesConsumed) -> None:
        self._store.add(catalog.CONSUMED_BYTES, event.origin.daemon, amount=event.amount, at=event.origin.at)

    def _transferred(self, event: ev.Transferred) -> None:
        daemon = event.origin.daemon
        direction = direction_of(daemon, event.receiving)
        self._store.add(catalog.TRANSFER_BYTES, daemon, direction, amount=event.amount, at=event.origin.at)
        self._store.add(catalog.TRANSFER_SECONDS, daemon, direction, amount=event.seconds)
        self._observations.activity.add(TRANSFER_BYTES, event.origin.at, event.amount)

    def _slow(self, event: TransferWasSlow) -> None:
        if event.origin.daemon == HISTORY:
            if event.origin.at <= self._slow_until:
                return
            self._state.slow_until = max(self._state.slow_until, event.origin.at)
        origin = event.origin
        seen = self._observations.note(SLOW[event.way], [origin.daemon, event.server], origin, origin.job)
        add_to(seen.sums, {"seconds": event.seconds, "bytes": event.amount or 0})
        seen.lasted(event.seconds)

    def _process_started(self, event: ev.ProcessStarted) -> None:
        self._failing.pop(event.origin.stream, None)

    @only_in(STARTER, SCHEDD)
    def _failed(self, event: ev.TransferFailed) -> None:
        origin = event.origin
        # A starter and its transfer child share a log. The schedd forks one child for each transfer.
        key = origin.stream if origin.daemon == STARTER else f"{origin.stream}|{origin.pid}"
        at, known = self._failing.pop(key, (0, ""))
        same = abs(origin.at - at) <= _SAME_TRANSFER_SECONDS
        if event.receiving is not None:
            direction = direction_of(origin.daemon, event.receiving)
        else:
            direction = known if same else UNKNOWN
        if same and known == "input" and origin.daemon == STARTER:
            direction = known  # The job never ran, so it has no stdout to send either.
        if not same or known not in (direction, UNKNOWN):
            self._store.add(catalog.TRANSFER_FAILURES, origin.daemon, direction, event.errno or UNKNOWN, at=origin.at)
            self._observations.note("transfer", [origin.daemon, direction, event.errno or UNKNOWN], origin)
        if not event.closes:
            self._failing[key] = origin.at, direction
            if not known:
                trim(self._failing, _MAX_OPEN)
