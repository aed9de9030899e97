"""`serve`: the daemon."""

import argparse
import contextlib
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

from htcondor_exporter import __version__
from htcondor_exporter.commands.supervision import Interrupted, Supervision
from htcondor_exporter.engine.service import Service
from htcondor_exporter.errors import Failure, UsageError
from htcondor_exporter.reading import sources
from htcondor_exporter.settings import config
from htcondor_exporter.storage import state
from htcondor_exporter.web.routes import Routes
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
    supervision = Supervision()
    try:
        with supervision.interruptible():  # condor_config_val can take long.
            settings = load()
            sources.of_host(settings)  # A wrong folder is the likelier mistake, so it is reported first.
        service, routes, url = _start(settings)
    except Interrupted:
        return
    except Failure as failure:
        supervision.tell(STATUS=failure)
        raise
    announce(url)
    # Ready means that no setting can fail the start any more. Reading a large history must not hold up a boot.
    supervision.tell(READY=1, STATUS=f"Listening on {url}")
    running = settings
    with contextlib.suppress(Interrupted):
        while not supervision.stop.is_set():
            if supervision.reload.is_set():
                supervision.reload.clear()
                running = _reload(service, routes, running, load, supervision, url)
            started = time.monotonic()
            more = service.poll(time.time())
            supervision.tell(WATCHDOG=1)
            if not more:
                supervision.stop.wait(max(0.05, POLL_SECONDS - (time.monotonic() - started)))
    supervision.tell(STOPPING=1)
    service.close(time.time())


def _start(settings: config.Config) -> tuple[Service, Routes, str]:
    state_dir = Path(settings.state_dir) if settings.state_dir else state.default_dir(settings.log_dir)
    if state_dir.resolve() == Path(settings.log_dir).resolve():
        raise UsageError("--state-dir is the log folder, where the exporter never writes; name another folder")
    server = Server(*settings.address(), settings.web_config_file)
    service = Service(settings, state.StateDir(state_dir), time.time())
    # Lets the web thread in sooner while this one reads a backlog.
    sys.setswitchinterval(0.001)
    routes = Routes(service, settings)
    server.start(routes, settings.telemetry_path)
    log.debug("following %s, with state in %s", settings.log_dir, state_dir)
    return service, routes, server.url


def _reload(
    service: Service,
    routes: Routes,
    running: config.Config,
    load: Callable[[], config.Config],
    supervision: Supervision,
    url: str,
) -> config.Config:
    """Gives the settings that are in force afterwards."""
    applying = False
    try:
        with supervision.interruptible():
            loaded = load()
        fixed = {key: getattr(running, key) for key in _NEED_RESTART if getattr(running, key) != getattr(loaded, key)}
        loaded, applying = loaded.changed(**fixed), True
        service.reconfigure(loaded, time.time())
    except Exception as error:  # No edit may leave the pool unwatched, even one that meets a bug.
        expected = isinstance(error, Failure)
        log.error("keeping the old configuration: %s", error, exc_info=not expected)
        supervision.tell(STATUS=f"Keeping the old configuration: {error}")
        if applying and not expected:  # It may have been applied in part.
            service.reconfigure(running, time.time())
        routes.problems.rejection, service.config_loaded = str(error), False
        return running
    service.config_loaded = True
    log.info("reloaded the configuration%s", f"; a change of {', '.join(fixed)} needs a restart" if fixed else "")
    supervision.tell(STATUS=f"Listening on {url}")
    return loaded
