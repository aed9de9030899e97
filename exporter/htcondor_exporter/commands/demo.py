"""`demo`: `serve` on a made-up incident that unfolds in a temporary folder."""

import argparse
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec import structs

from htcondor_exporter.commands import demo_story
from htcondor_exporter.commands.serve import serve
from htcondor_exporter.settings import config


def run(args: argparse.Namespace) -> int:
    settings = config.load(args)
    with tempfile.TemporaryDirectory(prefix="htcondor-exporter-demo-") as scratch:
        logs = Path(scratch, "log")
        logs.mkdir()
        settings = structs.replace(settings, log_dir=str(logs), state_dir=str(Path(scratch, "state")))
        player, done = _play(logs, int(time.time())), threading.Event()
        next(player)

        def keep_playing() -> None:
            while not done.wait(0.5):
                next(player)

        def announce(url: str) -> None:
            print(
                "A spool disk has filled up: jobs are held, and the schedd is about to crash a third time.\n"
                f"  Status page  {url}/\n"
                f"  Metrics      {url}{settings.telemetry_path}\n"
                f"  Diagnosis    htcondor-exporter explain {logs}\n"
                "Ctrl-C stops the demo and removes its logs.",
                flush=True,
            )

        thread = threading.Thread(target=keep_playing)
        thread.start()
        try:
            serve(lambda: settings, announce)
        finally:
            done.set()
            thread.join()
    return 0


def _play(logs: Path, start: int) -> Iterator[None]:
    """Each step writes the lines that are due."""
    for entry in demo_story.entries():
        while start + entry.offset > time.time():
            os.utime(logs / "MasterLog")  # The master's heartbeat.
            yield
        with (logs / entry.file).open("a") as file:
            print(time.strftime("%m/%d/%y %H:%M:%S", time.localtime(start + entry.offset)), entry.message, file=file)
