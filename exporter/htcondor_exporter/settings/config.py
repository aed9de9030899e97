"""Settings: the YAML file, with flags on top."""

import argparse
import functools
import os
import re
from datetime import UTC, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Annotated, Any, Self

from msgspec import Meta, Struct, structs

from htcondor_exporter import yamlfile
from htcondor_exporter.condor.lognames import CORE, EPOCHS, KINDS, kind_by_name
from htcondor_exporter.errors import UsageError
from htcondor_exporter.faults.catalogue import FAULTS, Faults
from htcondor_exporter.faults.fault import ANY_LOG
from htcondor_exporter.metrics.catalog import CATALOG
from htcondor_exporter.metrics.metric import Metric
from htcondor_exporter.parsing.clock import Clock, expand_format
from htcondor_exporter.parsing.own_patterns import OwnPattern, groups_of
from htcondor_exporter.parsing.parser import Parser
from htcondor_exporter.parsing.site_rules import SitePattern, SiteRules

DEFAULT_ADDRESS = "127.0.0.1:19618"
MAX_COUNTERS = 50
MAX_HARMLESS = 200
_BESIDE_THE_FILE = ("faults_dir", "site_file", "prometheus_config_file")  # If the file gives a relative path.
# A label taken from the epoch history could give away a job's environment.
_COUNTABLE = [kind for kind in KINDS if kind not in (CORE, EPOCHS)]
_RESERVED_LABELS = ("job", "instance", "le", "quantile")


class OwnCounter(Struct, forbid_unknown_fields=True):
    name: str
    log: str
    pattern: str
    labels: list[str] = []
    help: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-zA-Z_][a-zA-Z0-9_]*_total", self.name):
            raise ValueError(f"name {self.name!r} must be letters, digits and _, and end in _total")
        if any(self.name.removesuffix("_total") == metric.name.removesuffix("_total") for metric in CATALOG):
            raise ValueError(f"name {self.name} is taken by a built-in metric; choose another")
        self.log = kind_by_name(self.log) or self.log.lower()
        if self.log not in _COUNTABLE:
            raise ValueError(f"log {self.log!r} is not one of {', '.join(_COUNTABLE)}")
        groups = groups_of(self.pattern)
        for label in self.labels:
            if label in _RESERVED_LABELS or label.startswith("__") or self.labels.count(label) > 1:
                raise ValueError(f"label {label} is reserved by Prometheus or listed twice; choose another")
            if label not in groups or not label.isascii():
                raise ValueError(f"label {label} needs a group in the pattern, such as (?P<{label}>\\w+)")

    def metric(self) -> Metric:
        return Metric(self.name, "counter", tuple(self.labels), self.help or f"Matches in the {self.log} log.")


class Harmless(Struct, forbid_unknown_fields=True):
    pattern: str
    log: str | list[str] = ANY_LOG

    def __post_init__(self) -> None:
        groups_of(self.pattern)
        if SitePattern("", self.logs, self.pattern).fits(""):
            raise ValueError("the pattern matches every line, even an empty one, and would hide every error")

    @property
    def logs(self) -> list[str]:
        return [self.log] if isinstance(self.log, str) else self.log


class Config(Struct, forbid_unknown_fields=True, dict=True):
    log_dir: str = ""
    event_log: str = ""
    epoch_history: str = ""
    spool_dir: str = ""  # For the schedd's own ad and its history.
    state_dir: str = ""
    log_timezone: str = ""
    time_format: str = ""
    listen_address: str = DEFAULT_ADDRESS
    telemetry_path: str = "/metrics"
    web_config_file: str = ""
    show_evidence: bool = False
    execute_hosts: Annotated[int, Meta(ge=0, le=50)] = 20
    users: Annotated[int, Meta(ge=0, le=50)] = 20
    endpoints: Annotated[int, Meta(ge=0, le=50)] = 10
    user_names: bool = True
    by_site: bool = False  # A glidein's site stands in for its node.
    keep_days: Annotated[int, Meta(ge=1, le=3650)] = 7
    keep_runs: Annotated[int, Meta(ge=0)] = 1_000_000
    incident_days: Annotated[int, Meta(ge=1, le=3650)] = 400
    faults_dir: str = ""
    site_file: str = ""
    prometheus_url: str = ""
    prometheus_config_file: str = ""
    counters: Annotated[list[OwnCounter], Meta(max_length=MAX_COUNTERS)] = []
    harmless: Annotated[list[Harmless], Meta(max_length=MAX_HARMLESS)] = []

    def __post_init__(self) -> None:
        for key in (
            "log_dir",
            "event_log",
            "epoch_history",
            "spool_dir",
            "state_dir",
            "web_config_file",
            *_BESIDE_THE_FILE,
        ):
            if re.search("[\0\ud800-\udc7f\udd00-\udfff]", getattr(self, key)):
                raise ValueError(f"{key} holds a character that no path can have")
        self.zone()
        self.address()
        try:
            if self.time_format:
                expand_format(self.time_format)
        except ValueError as error:
            raise ValueError(f"time format {self.time_format!r} cannot be used: {error}") from None
        if not re.fullmatch(r"(/[\w.-]+)+", self.telemetry_path):
            raise ValueError(f"telemetry path {self.telemetry_path!r} must look like /metrics")
        for key in ("execute_hosts", "users", "endpoints"):
            if not 0 <= getattr(self, key) <= 50:
                raise ValueError(f"{key.replace('_', ' ')} must be from 0 to 50")
        if not 1 <= self.keep_days <= 3650 or self.keep_runs < 0:
            raise ValueError("keep days must be from 1 to 3650, and keep runs 0 or more")
        if not 1 <= self.incident_days <= 3650:
            raise ValueError("incident days must be from 1 to 3650")
        names = [counter.name for counter in self.counters]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two counters are named {repeated[0]}; rename one")

    @functools.cached_property
    def faults(self) -> Faults:
        """The product's and the site's own, with the site's thresholds. Raises UsageError."""
        if not (self.site_file or self.faults_dir):
            return FAULTS
        from htcondor_exporter.settings import site

        return site.load(self.site_file, self.faults_dir)[1]

    def with_faults_of(self, other: "Config") -> Self:
        """For a copy, which would otherwise read the files again, and might meet an edit that is half done."""
        self.__dict__["faults"] = other.faults
        return self

    def changed(self, **values: Any) -> Self:
        return structs.replace(self, **values).with_faults_of(self)

    def zone(self) -> tzinfo | None:
        """None is this machine's own zone."""
        name = self.log_timezone
        if name in ("", "local"):
            return None
        if name.upper() == "UTC":
            return UTC
        if offset := re.fullmatch(r"([+-])([01]\d):?([0-5]\d)", name):
            return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3])) * int(offset[1] + "1"))
        import zoneinfo

        try:
            return zoneinfo.ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"unknown time zone {name!r}; use a name such as America/Chicago, or +01:00") from None

    def address(self) -> tuple[str, int]:
        host, colon, port = self.listen_address.rpartition(":")
        if not (colon and port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 65536):
            raise ValueError(f"listen address {self.listen_address!r} must be HOST:PORT, such as {DEFAULT_ADDRESS}")
        return host.strip("[]"), int(port)

    def parser(self, anchor: float = 0) -> Parser:
        own = [OwnPattern(c.name, c.log, c.pattern, tuple(c.labels)) for c in self.counters]
        messages = [(f.kind, message) for f in self.faults.values() if f.kind not in FAULTS for message in f.messages]
        site = SiteRules(messages, [(each.logs, each.pattern) for each in self.harmless])
        return Parser(Clock(self.zone(), self.time_format, anchor), own, site)


class Discovered(Config):
    """With what HTCondor's own configuration adds."""

    given: Config | None = None  # Without that.
    problem: str = ""  # Why HTCondor could not be asked.
    daemons: list[str] = []  # That its master starts.
    moved: dict[str, str] = {}  # The paths of logs that are not in the log folder under their usual names.
    unwritten: dict[str, str] = {}  # For each log that goes to no file, the setting that says so.


def load(args: argparse.Namespace) -> Config:
    path = getattr(args, "config_file", None)
    # The container's default, which its arguments and its file leave in place unless they set one.
    defaults = {"listen_address": os.environ.get("HTCONDOR_EXPORTER_LISTEN_ADDRESS") or DEFAULT_ADDRESS}
    settings = structs.asdict(yamlfile.load(path, Config, defaults)) if path else structs.asdict(Config()) | defaults
    for key in _BESIDE_THE_FILE:
        if path and settings[key]:
            settings[key] = str(Path(path).parent / os.path.expanduser(settings[key]))  # noqa: PTH111
    settings |= {key: value for key, value in vars(args).items() if key in settings and value is not None}
    try:
        config = Config(**settings)
    except ValueError as error:
        raise UsageError(str(error)) from None
    _ = config.faults  # Read now, so that a bad file stops a command before its work, and fails a reload.
    return config
