"""The errors that daemons log, known and unknown."""

import re
from collections.abc import Iterator

from msgspec import Struct

from htcondor_exporter.condor.lognames import MASTER, SCHEDD, SHADOW, STARTD
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.metrics import catalog
from htcondor_exporter.metrics.store import Sample
from htcondor_exporter.observations.observation import Key, Observation, add_to
from htcondor_exporter.observations.store import ERROR
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.health_events import NegotiatedLocally, StopBegan
from htcondor_exporter.patterns import lazy
from htcondor_exporter.trackers.base import Context, Handlers, Tracker, only_in, trim
from htcondor_exporter.trackers.usual import HOUR, WINDOW_MINUTES, Standing, Usual, history_of

STREAK_GAP_SECONDS = 660  # Two missed updates to the collector, and a little.
GROUP = "group "  # Starts the name of a fact that a group of a site's pattern gave.
UNKNOWN_ERROR, FATAL = "unknown", "fatal"
# Lines that come at their usual rate are observed apart, so that they do not stretch an outage of the same error.
AT_USUAL_RATE = {ERROR: "usual_error", UNKNOWN_ERROR: "usual_unknown", FATAL: "usual_fatal"}
# The kinds that have a usual rate, with their variants. A big pool always has some peers that are coming or going.
OF_ANY_PEER = {
    "authentication": ("", "refused", "scitoken"),
    "permission_denied": ("", "refused", "scope"),
    "ccb": ("reversed", "unreached"),
    "peer_timeout": (STARTD,),
    **dict.fromkeys(("connection", "ccb_peer_gone", "token_unmapped", "submitter_skipped"), ("",)),
    **dict.fromkeys(("claim_not_found", "claim_given_up", "cool_down"), ("",)),
}
# These are about the host itself. A busy access point still meets them now and then.
OF_A_BUSY_HOST = dict.fromkeys(("job_queue_update", "shared_port_busy", "slow_dns", "user_log", "hung_child"), ("",))
# Facts, beside each line's `Standing`.
SETTLED, PEERS = "settled", "peers"  # The limit of a surge, when its error became usual. How many peers it has named.
USERS = "users"  # A column of names.
SIGNALLED = "signalled"  # Starts the subject of a stop that a daemon's own log shows.
# How long an error must have been in a log, from its start, to have a usual rate. A known one is judged further.
_LEARNING_SECONDS = {ERROR: HOUR, FATAL: HOUR, UNKNOWN_ERROR: 4 * HOUR}
_STREAK_FROM = 3
_ECHO_SECONDS = 2
_RELOAD_SECONDS = 5
_WRONG_DATE_SECONDS = 120
_MAX_LATEST = 100
_MAX_SETTINGS = 20
_MAX_TEXT = 200
_MAX_SHAPE_WORDS = 12
# Not kinds of error: what changes the meaning of the line after it.
_NEW_SESSION, _FETCH = "new_session", "fetch"
_EXCUSES = {"collector_unreachable": _NEW_SESSION, "spooling": _FETCH}
_SETTING = lazy(r"[\w.]{1,64}", re.ASCII)
_QUOTED = lazy(r"""<[^<>]*+>|"[^"]*+"|(?<!\w)'[^']*+'""")
# A word with a digit, a slash, an @, or a dot inside it: a number, an id, a path, a user or a host.
_VARIABLE = lazy(r"[\d/\\@]|\w\.\w")
_TOKEN = lazy(r"[^\s,;()\[\]=]+")
_NAMED = lazy(r"(?i)\b(user|owner|host|node|file|slot|for) (?!#|user |owner )[\w-]+")
_USER = lazy(r"\b(?:[Uu]ser|[Oo]wner|for(?! user | owner ))[ =]['\"]?([a-z][\w.-]{1,31})")


def shape(message: str) -> str:
    """The start of a message with what varies masked, which is the same for most lines of one format."""
    text = _QUOTED.sub("#", redact(message))
    text = _TOKEN.sub(lambda word: "#" if _VARIABLE.search(word[0]) else word[0], text)
    return " ".join(_NAMED.sub(r"\1 #", text).split()[:_MAX_SHAPE_WORDS])[:_MAX_TEXT]


class Streak(Struct, array_like=True):
    first: int
    last: int
    count: int = 0


class ErrorsState(Struct):
    latest: dict[str, tuple[int, str]] = {}  # By process and kind: when, and the variant.
    streaks: dict[str, dict[str, Streak]] = {}  # By daemon, then kind.
    bad_settings: dict[str, dict[str, int]] = {}  # By daemon, then setting: when it was logged.
    logs_began: dict[str, int] = {}  # By daemon, the time of the oldest line that was read.
    on_the_network: bool = False  # The last master's address was not the loopback one.
    negotiated: int = 0  # When the pool's own negotiator last served this host's schedd.
    usual: dict[str, Usual] = {}  # By the error's `Key`, joined by newlines.

    def usual_rates(self, now: float) -> dict[str, float]:
        """The lines in an hour of each kind that has a usual rate, and still comes. Unknown errors are one kind."""
        rates: dict[str, float] = {}
        for key, usual in self.usual.items():
            if usual.standing is Standing.USUAL and now // HOUR - usual.hour <= 24:
                observed, kind = key.split("\n")[:2]
                add_to(rates, {kind if observed == ERROR else f"{observed}_error": usual.per_hour})
        return rates


class ErrorTracker(Tracker):
    def __init__(self, state: ErrorsState, context: Context) -> None:
        self._state = state
        self._store = context.store
        self._faults = context.faults
        self._observations = context.observations

    def handlers(self) -> Handlers:
        return {
            ev.KnownError: self._known,
            ev.UnknownError: self._unknown,
            ev.PeerSilent: self._peer_silent,
            ev.SessionRejected: self._session_rejected,
            ev.AddressSeen: self._address,
            NegotiatedLocally: self._negotiated,
            StopBegan: self._stop_began,
            ev.TransferFailed: self._transfer_failed,
            ev.Fatal: self._fatal,
            ev.ProcessStarted: self._read_anew,
            ev.ProcessExited: self._forget_settings,
            ev.ReloadBegan: self._forget_settings,
            ev.ReloadEnded: self._read_anew,
        }

    def began(self, log: str, at: int) -> None:
        self._state.logs_began[log] = min(at, self._state.logs_began.get(log, at))

    def gauges(self, now: float) -> Iterator[Sample]:
        for daemon, settings in self._state.bad_settings.items():
            for setting in settings:
                yield catalog.BAD_SETTING, (daemon, setting), 1
        for daemon, streaks in self._state.streaks.items():
            for kind, streak in streaks.items():
                if streak.count >= _STREAK_FROM and abs(now - streak.last) <= STREAK_GAP_SECONDS:
                    yield catalog.ERROR_STREAK, (daemon, kind), streak.last - streak.first

    def _key(self, origin: ev.Origin, kind: str) -> str:
        # Shadows share a log. Any other daemon's children speak for it.
        return f"{origin.stream}|{origin.pid if origin.daemon == SHADOW else ''}|{kind}"

    def _remember(self, origin: ev.Origin, kind: str, variant: str = "") -> None:
        latest, key = self._state.latest, self._key(origin, kind)
        latest.pop(key, None)
        latest[key] = origin.at, variant
        trim(latest, _MAX_LATEST)

    def _just_before(self, origin: ev.Origin, kind: str) -> str | None:
        """The variant of the same process's last error of a kind, if that was a moment ago."""
        at, variant = self._state.latest.get(self._key(origin, kind), (0, ""))
        return variant if at and abs(origin.at - at) <= _ECHO_SECONDS else None

    def _known(self, event: ev.KnownError) -> None:
        origin, kind = event.origin, event.kind
        if kind in _EXCUSES and self._just_before(origin, _EXCUSES[kind]) is not None:
            return
        earlier = self._just_before(origin, kind) if event.echo else None
        if earlier is None:
            self._count(origin, kind)
            self._remember(origin, kind, event.variant)
        elif event.variant and not earlier:
            # The first line of a plugin's failure has only its exit code.
            self._observations.take_back(ERROR, kind, origin.daemon)
            self._remember(origin, kind, event.variant)
            earlier = None
        observed, *subject = self._key_of(event, earlier or event.variant)
        judged = event.variant in (OF_ANY_PEER.get(kind) or OF_A_BUSY_HOST.get(kind, ()))
        if earlier is None and judged:
            seen = self._note_by_rate((observed, *subject), origin, event.about)
        elif earlier is None:
            seen = self._observations.note(observed, subject, origin, origin.job)
        elif found := self._latest((observed, *subject)):
            seen = found
            if seen.count == 1:
                seen.show([origin.line])
        else:
            return
        _describe(seen, event, first_line=earlier is None)
        if kind == "bad_config":
            settings = self._state.bad_settings.setdefault(origin.daemon, {})
            settings[subject[1]], seen.facts["stopped"] = origin.at, ""
            seen.facts["variant"] = event.variant
            trim(settings, _MAX_SETTINGS)
        elif kind == "collector_unreachable" and origin.daemon == SCHEDD:
            seen.facts["negotiated"] = str(self._state.negotiated)
        elif kind == "submitter_skipped" and event.about and self._just_before(origin, "peer_timeout") is not None:
            # The line about the timeout has the submitter, and this one the schedd.
            timeout = self._observations.latest(ERROR, "peer_timeout", origin.daemon, SCHEDD)
            if timeout:
                timeout.name(redact(event.about))

    def _note_by_rate(self, key: Key, origin: ev.Origin, peer: str = "") -> Observation:
        observations, (observed, *subject) = self._observations, key
        at = min(origin.at, observations.now + _WRONG_DATE_SECONDS)
        usual = history_of(self._state.usual, "\n".join(key), int(at))
        before = usual.standing
        standing = usual.add(int(at), self._state.logs_began.get(origin.daemon, 0), _LEARNING_SECONDS[observed])
        if standing is Standing.SURGE and before is Standing.USUAL:
            self._take_in_onset(key, usual, origin.at)
        elif usual.peak and before in (Standing.NEW, Standing.EARLY):
            for part in observations.parts(key):
                if 0 <= at - part.last < (_LEARNING_SECONDS[observed] + HOUR if before is Standing.EARLY else HOUR):
                    facts = observations.part(key, part.first).facts
                    facts |= {SETTLED: str(usual.limit), PEERS: str(len(usual.peers))}
                    facts.pop(Standing.EARLY if usual.is_new else Standing.NEW, None)
        if peer and standing is not Standing.SURGE:
            usual.met(peer)
        observed = AT_USUAL_RATE[observed] if standing is Standing.USUAL else observed
        seen = observations.note(observed, subject, origin, origin.job)
        seen.facts |= {standing.value: "yes", PEERS: str(len(usual.peers))}
        return seen

    def _take_in_onset(self, key: Key, usual: Usual, at: int) -> None:
        """The first lines of a surge passed for usual ones."""
        for part in reversed(self._observations.parts((AT_USUAL_RATE[key[0]], *key[1:]))):
            minutes_ago = at // 60 - part.first // 60
            if minutes_ago >= WINDOW_MINUTES or (minutes_ago > 0 and part.count <= usual.limit / WINDOW_MINUTES / 2):
                return
            if minutes_ago >= 0 and not part.last_hour:
                self._observations.forget(part)
                del part.facts[Standing.USUAL]
                self._observations.part(key, part.first).add(part)

    def _latest(self, key: Key) -> Observation | None:
        usual = self._state.usual.get("\n".join(key))
        observed = AT_USUAL_RATE[key[0]] if usual and usual.standing is Standing.USUAL else key[0]
        return self._observations.latest(observed, *key[1:])

    def _key_of(self, event: ev.KnownError, variant: str) -> Key:
        kind, daemon = event.kind, event.origin.daemon
        if kind == "bad_config":
            return "setting", daemon, event.about if _SETTING.fullmatch(event.about) else "other"
        if event.groups and (by := self._faults[kind].by):
            return ERROR, kind, daemon, *(redact(event.groups.get(name) or "")[:_MAX_TEXT] for name in by)
        return (ERROR, kind, daemon, variant) if variant else (ERROR, kind, daemon)

    def _count(self, origin: ev.Origin, kind: str) -> None:
        at = origin.at
        self._store.add(catalog.LOG_ERRORS, origin.daemon, kind, at=at)
        streaks = self._state.streaks.setdefault(origin.daemon, {})
        streak = streaks.get(kind)
        if streak is None or at - streak.last > STREAK_GAP_SECONDS:
            streak = streaks[kind] = Streak(at, at)
        streak.last, streak.count = max(streak.last, at), streak.count + 1

    def _unknown(self, event: ev.UnknownError) -> None:
        origin = event.origin
        if event.marked:
            self._store.add(catalog.LOG_ERRORS, origin.daemon, "other", at=origin.at)
        seen = self._note_by_rate((UNKNOWN_ERROR, origin.daemon, shape(event.message)), origin)
        if user := _USER.search(event.message, 0, _MAX_TEXT):
            seen.name(redact(user[1]), USERS)
        del seen.lines[2:-1]
        seen.facts["message"] = redact(event.message)[:_MAX_TEXT]
        if event.marked:
            seen.facts["marked"] = "yes"

    def _peer_silent(self, event: ev.PeerSilent) -> None:
        host = "" if event.host == "localhost" else event.host
        self._known(ev.KnownError(event.origin, "peer_timeout", host, variant=event.peer))

    @only_in(MASTER)
    def _address(self, event: ev.AddressSeen) -> None:
        """A pool on one host may always use the loopback address. A change to it is a start before the network."""
        loopback = "".join(event.hosts[-1:]).startswith(("127.", "::1"))
        if loopback and self._state.on_the_network:
            self._known(ev.KnownError(event.origin, "bad_config", "NETWORK_INTERFACE", variant="loopback"))
        self._state.on_the_network = bool(event.hosts) and not loopback

    def _negotiated(self, event: NegotiatedLocally) -> None:
        self._state.negotiated = event.origin.at

    def _stop_began(self, event: StopBegan) -> None:
        self._observations.note("stop", [SIGNALLED, event.origin.daemon], event.origin)

    def _session_rejected(self, event: ev.SessionRejected) -> None:
        self._remember(event.origin, _NEW_SESSION)

    @only_in(SCHEDD)
    def _transfer_failed(self, event: ev.TransferFailed) -> None:
        """The schedd logs that staging failed when a user cannot fetch a job's output, too."""
        if event.receiving is False:
            self._remember(event.origin, _FETCH)
        elif event.receiving:
            self._state.latest.pop(self._key(event.origin, _FETCH), None)

    def _fatal(self, event: ev.Fatal) -> None:
        origin = event.origin
        if origin.daemon == SHADOW:  # A busy access point loses a few shadows every hour.
            seen = self._note_by_rate((FATAL, SHADOW, event.file, event.source_line), origin)
            seen.facts["message"] = redact(event.message)
        # A write to the job queue or the accountant's log gives only the number of its error.
        if event.file.startswith(("classad_log.", "log_transaction.")) and event.message.endswith("errno = 28"):
            self._known(ev.KnownError(event.origin, "disk_full"))

    def _forget_settings(self, event: ev.Event) -> None:
        for setting in self._state.bad_settings.pop(event.origin.daemon, ()):
            self._setting_gone(event, setting)

    def _read_anew(self, event: ev.Event) -> None:
        """Complaints can come just above a daemon's banner, and a reload by command logs no beginning."""
        settings = self._state.bad_settings.get(event.origin.daemon, {})
        for setting in [name for name, at in settings.items() if event.origin.at - at > _RELOAD_SECONDS]:
            del settings[setting]
            self._setting_gone(event, setting)

    def _setting_gone(self, event: ev.Event, setting: str) -> None:
        if seen := self._observations.latest("setting", event.origin.daemon, setting):
            seen.recovered = max(seen.last, event.origin.at)
            seen.facts["stopped"] = "yes" if isinstance(event, ev.ProcessExited) else ""


def _describe(seen: Observation, event: ev.KnownError, first_line: bool) -> None:
    # A later line about the same collector has only its address.
    if event.about and (first_line or sum(seen.named().values()) < seen.count):
        seen.name(redact(event.about)[:_MAX_TEXT])
    if detail := redact(event.detail)[:_MAX_TEXT]:
        if first_line or event.kind == "transfer_plugin":
            seen.facts |= {"detail": detail, "reason": ""}
        elif detail != seen.facts.get("detail"):
            seen.facts["reason"] = detail
    for name, text in (event.groups or {}).items():
        seen.facts[GROUP + name] = redact(text or "")[:_MAX_TEXT]
