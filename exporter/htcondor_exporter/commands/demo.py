"""`demo`: `serve` on a made-up day that unfolds in a temporary folder."""

import argparse
import os
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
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
        player, done = play(logs, int(time.time()), time.time), threading.Event()
        next(player)

        def keep_playing() -> None:
            while not done.wait(0.5):
                next(player)

        def announce(url: str) -> None:
            print(
                "A data server failed some hours ago and was fixed. A node is eating jobs. Now the spool disk is\n"
                "full, and the schedd is about to crash a third time. That incident will end in seven minutes.\n"
                f"  Status page  {url}/\n"
                f"  A job waits  {url}/jobs/7149.0\n"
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


def play(logs: Path, start: int, clock: Callable[[], float]) -> Iterator[None]:
    """Each step writes the lines that are due."""
    due: dict[str, list[str]] = defaultdict(list)
    for entry in demo_story.entries():
        while start + entry.offset > (now := clock()):
            for name in list(due):
                with (logs / name).open("a") as file:
                    file.writelines(due.pop(name))
            for path in logs.iterdir():  # A living daemon touches its log.
                os.utime(path, (now, now))
            yield
        form = "%m/%d %H:%M:%S" if entry.file == demo_story.EVENT_LOG else "%m/%d/%y %H:%M:%S"
        due[entry.file].append(
            f"{entry.lead}{time.strftime(form, time.localtime(start + entry.offset))} {entry.message}\n"
        )
