"""`serve`: the daemon."""

import argparse
import functools
import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import structs

from htcondor_exporter import __version__
from htcondor_exporter.engine.service import Service
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.reading import sources
from htcondor_exporter.settings import config
from htcondor_exporter.storage import state
from htcondor_exporter.web.routes import route
from htcondor_exporter.web.server import Server

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
_NEED_RESTART = ("log_dir", "state_dir", "listen_address", "telemetry_path", "web_config_file")


def run(args: argparse.Namespace) -> int:
    def announce(url: str) -> None:
        log.info("htcondor-exporter %s listening on %s", __version__, url)

    serve(lambda: sources.discover(config.load(args)), announce)
    return 0


def serve(load: Callable[[], config.Config], announce: Callable[[str], None]) -> None:
    """Runs until SIGTERM or SIGINT."""
    stop, reload = threading.Event(), threading.Event()
    for name, event in (("SIGTERM", stop), ("SIGINT", stop), ("SIGHUP", reload)):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), functools.partial(_set, event))
    settings = load()
    sources.of_host(settings)  # A wrong folder is the likelier mistake, so it is reported first.
    state_dir = Path(settings.state_dir) if settings.state_dir else state.default_dir(settings.log_dir)
    if state_dir.resolve() == Path(settings.log_dir).resolve():
        raise UsageError("--state-dir is the log folder, where the exporter never writes; name another folder")
    server = Server(*settings.address(), settings.web_config_file)
    service = Service(settings, state.StateDir(state_dir), time.time())
    # Lets the web thread in sooner while this one reads a backlog.
    sys.setswitchinterval(0.001)
    server.start(functools.partial(route, service, settings.telemetry_path), settings.telemetry_path)
    announce(server.url)
    log.debug("following %s, with state in %s", settings.log_dir, state_dir)
    while not stop.is_set():
        if reload.is_set():
            reload.clear()
            _reload(service, settings, load)
        started = time.monotonic()
        if not service.poll(time.time()):
            stop.wait(max(0.05, POLL_SECONDS - (time.monotonic() - started)))
    service.close(time.time())


def _set(event: threading.Event, *_: object) -> None:
    # From a thread, because the handler can interrupt this one while it holds the event's lock.
    threading.Thread(target=event.set).start()


def _reload(service: Service, running: config.Config, load: Callable[[], config.Config]) -> None:
    try:
        loaded = load()
        fixed = {key: getattr(running, key) for key in _NEED_RESTART if getattr(running, key) != getattr(loaded, key)}
        service.reconfigure(structs.replace(loaded, **fixed), time.time())
    except Failure as error:
        service.config_loaded = False
        log.error("keeping the old configuration: %s", error)
        return
    service.config_loaded = True
    log.info("reloaded the configuration%s", f"; a change of {', '.join(fixed)} needs a restart" if fixed else "")
