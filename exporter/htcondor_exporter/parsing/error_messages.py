"""The rules for error messages: those in the faults' files, and the few that need code to be understood."""

from htcondor_exporter.condor.lognames import CREDMON, NEGOTIATOR, OTHER, SCHEDD, SHADOW, STARTD, STARTER
from htcondor_exporter.faults.catalogue import FAULTS
from htcondor_exporter.faults.fault import ANY_LOG, DAEMON_LOGS, Message
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.daemon_messages import LONG_LIVED
from htcondor_exporter.parsing.peers import host_of
from htcondor_exporter.parsing.rule import ANY, Rule
from htcondor_exporter.parsing.unknown_messages import UNKNOWN_RULE
from htcondor_exporter.patterns import lazy

# A group is `about`, `detail`, or a `peer` whose host the message is about. A digit lets a pattern have two of one.
_GROUP = lazy(r"\(\?P<(about|detail|peer)\d?>")
_LOGS: dict[str | tuple[str, ...], tuple[str, ...]] = {ANY_LOG: ANY, DAEMON_LOGS: LONG_LIVED}
_PLAINLY_WORDED = ((NEGOTIATOR,), (CREDMON,))  # Any daemon's messages can start as these logs' do.
_URL = lazy(r"URL(?: file)? ?[=:] ?(\w{1,20}://[^\s?)|]{1,300})")
_PLUGIN_ERROR = lazy(r"\|Error: (.{1,300}?)(?: \( ?URL|\||$)")
_HTTP_STATUS = lazy(r"(?:returned error:?|[Ss]tatus(?: code)?:?|HTTP(?:/[\d.]{1,3})?) ([45])\d\d\b")
_HUNG_UP = lazy(r"(?:Connection refused|No such file or directory) \((?:err=)?\d+\)$")
_LOCAL_DAEMON = lazy(r"schedd|collector|startd|negotiator|master|credd")


def _rule(kind: str, message: Message) -> Rule:
    names = _GROUP.findall(message.pattern)

    def build(origin: ev.Origin, *values: str | None) -> ev.Event:
        found = {name: value for name, value in zip(names, values, strict=True) if value}
        about = message.prefix + (host_of(found["peer"]) if "peer" in found else found.get("about", ""))
        return ev.KnownError(origin, kind, about, found.get("detail", ""), message.variant, message.repeats)

    logs = _LOGS.get(message.log, message.logs)
    if logs and OTHER not in logs and logs not in _PLAINLY_WORDED:
        logs = (*logs, OTHER)  # A pasted line seldom shows which daemon wrote it.
    return Rule(logs, _GROUP.sub("(", message.pattern), build, message.sample)


def _plugin_failed(origin: ev.Origin, text: str) -> ev.Event:
    url, why = _URL.search(text[:2000]), _PLUGIN_ERROR.search(text[:2000])
    detail = why[1] if why else text.partition("|")[0]
    status = _HTTP_STATUS.search(detail[:300])
    variant = f"http_{status[1]}xx" if status else ""
    return ev.KnownError(origin, "transfer_plugin", url[1] if url else "", detail, variant, echo=True)


def _timed_out(origin: ev.Origin, local: str | None, peer: str, rest: str) -> ev.Event:
    if local or (origin.daemon, peer) == (SHADOW, SCHEDD):
        return ev.PeerSilent(origin, peer, "localhost")
    # The negotiator names a schedd by its submitter.
    return ev.PeerSilent(origin, peer, "" if (origin.daemon, peer) == (NEGOTIATOR, SCHEDD) else host_of(rest))


def _port_busy(origin: ev.Origin, socket: str, rest: str) -> ev.Event | None:
    """HTCondor also says "busy" of a daemon that is not running, or a starter that has just ended."""
    if _HUNG_UP.search(rest.rstrip()[-80:]) and "temporarily unavailable" not in rest:
        return None
    daemon = _LOCAL_DAEMON.match(socket)
    return ev.KnownError(origin, "shared_port_busy", daemon[0] if daemon else "")


_IN_CODE = (
    Rule(
        LONG_LIVED,
        r"ERROR: SECMAN:2004:Server rejected our session id",
        ev.SessionRejected,
        "ERROR: SECMAN:2004:Server rejected our session id",
        evidence=False,
    ),
    Rule(
        ("shared_port",),
        r"SharedPortServer: server was busy, failed to connect (?:to |)([\w.-]{1,100}+)(.*)",
        _port_busy,
        "SharedPortServer: server was busy, failed to connect to schedd_1 as requested by TOOL: "
        "Resource temporarily unavailable (err=11)",
    ),
    Rule(
        ANY,
        r"condor_(?:read\(\): timeout reading \d+ bytes from|write\(\): timed out writing \d+ bytes to) "
        r"(local |)(schedd|collector|startd|negotiator|master|credd)\b(.*)",
        _timed_out,
        "condor_read(): timeout reading 5 bytes from collector at <192.0.2.1:9618>.",
    ),
    Rule(
        (SCHEDD,),
        r"Timed out requesting claim (.*)",
        lambda o, claim: ev.PeerSilent(o, STARTD, host_of(claim)),
        "Timed out requesting claim slot1@ep1.example.org <192.0.2.7:9618> for alice after REQUEST_CLAIM_TIMEOUT=1800",
    ),
    Rule(
        (STARTER, SHADOW),
        r"FILETRANSFER: Multiple file download failed: (.*)",
        _plugin_failed,
        "FILETRANSFER: Multiple file download failed: FILETRANSFER:1:non-zero exit (1) from /usr/libexec/curl_plugin. "
        "|Error: The requested URL returned error: 503 ( URL file = http://origin.example.org/f )|",
    ),
)
_MESSAGES = [(fault.kind, message) for fault in FAULTS.values() for message in fault.messages]
_IN_FILES = (_rule(*each) for each in sorted(_MESSAGES, key=lambda each: each[1].fallback))

ERROR_RULES = (*_IN_CODE, *_IN_FILES, UNKNOWN_RULE)
