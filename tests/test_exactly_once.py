"""Whatever happens to the files and to the exporter, it ends with the counters of one clean scan."""

import gzip
import itertools
import os
import random
import shutil
import threading
import time

import pytest

from htcondor_exporter.reading.tail import Tail
from servers import exporter, until
from support import T0, Live, accepted, died, event, exiting, held, line, put_on_hold, reaped, scan, shadow, write


def activity(rng, start=0):
    """An endless series of (second, {log: text}), each a job run or a crash."""
    for n in itertools.count(1):
        at, who = start + n, {"job": f"{n % 50}.{n // 50}", "pid": 100 + n % 7 * 1000 + n}
        shadows, schedd, events = accepted(at - 1, **who), "", ""
        match rng.choice(["finish", "finish", "policy", "input", "evict", "except", "crash"]):
            case "finish":
                shadows += shadow(at, "File transfer completed successfully.", **who) + exiting(at, 100, **who)
                schedd, events = reaped(at, 100, **who), event(at, 5, "Job terminated.", job=who["job"])
            case "policy":
                shadows += shadow(at, f"Job {who['job']} going into Hold state (code 3,{n % 5}): why", **who)
                shadows += exiting(at, 112, **who)
                schedd, events = (
                    reaped(at, 112, **who) + put_on_hold(at, who["job"]),
                    held(at, 3, n % 5, job=who["job"]),
                )
            case "input":
                shadows += shadow(at, "DoUpload: (Condor error code 13, subcode 2) SHADOW at x failed", **who)
                shadows += exiting(at, 107, **who)
                schedd, events = reaped(at, 107, **who) + put_on_hold(at, who["job"]), held(at, 13, 2, job=who["job"])
            case "evict":
                shadows += shadow(at, f"get_file(): consumed {n} bytes of file transmission", **who) + exiting(
                    at, 107, **who
                )
                schedd, events = reaped(at, 107, **who), event(at, 4, "Job was evicted.", job=who["job"])
            case "except":
                shadows += shadow(at, f'ERROR "a\nb" at line {n % 3} in file c.cpp', **who)
                schedd = reaped(at, 4, **who)
            case _:
                yield at, {"MasterLog": died(at, n), "StarterLog.slot1": line(at, f"ERROR: number {n}")}
                continue
        yield at, {"ShadowLog": shadows, "SchedLog": schedd, "EventLog": events}


def shift(path):
    """As logrotate does, and HTCondor for its event log."""
    numbers = sorted(int(p.suffix[1:]) for p in path.parent.glob(f"{path.name}.*") if p.suffix[1:].isdigit())
    for number in reversed(numbers):
        path.with_name(f"{path.name}.{number}").rename(f"{path}.{number + 1}")
    path.rename(f"{path}.1")


def rotate(rng, path, serial, copying=True):
    aside = path.with_name(f"{path.name}.{20250101 + serial // 100000}T{serial % 100000:06}")
    match rng.choice(["rename", "shift", *(["copy", "gzip"] if copying else [])]):
        case "rename":
            path.rename(aside)
        case "shift":
            shift(path)
        case "copy":
            shutil.copy(path, aside)
            os.truncate(path, 0)
        case "gzip":
            write(aside.with_name(f"{aside.name}.gz"), gzip.compress(path.read_bytes()))
            path.unlink()  # Frees the inode for the next file.


def never_falls(before, after):
    return all(after.get(key, 0) >= value for key, value in before.items())


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_random_writes_rotations_and_restarts(seed, logs, tmp_path):
    rng, live, seen = random.Random(seed), Live(logs, tmp_path / "state"), {}
    (clean := tmp_path / "clean").mkdir()
    busy = rng.choice([0.03, 0.3])

    def disturb(at):
        nonlocal seen
        if rng.random() < busy:
            if rng.random() < 0.3:
                live.kill()
            live.now = T0 + at
            before, seen = seen, live.poll(0).counters(own=True)
            assert never_falls(before, seen)

    for at, texts in itertools.islice(activity(rng), 150):
        for name, text in rng.sample(list(texts.items()), len(texts)):
            write(clean / name, text)
            cut = rng.randint(0, len(text))
            for part in (text[:cut], text[cut:]):
                write(logs / name, part)
                disturb(at)
            if rng.random() < busy / 3:
                rotate(rng, logs / name, at)
                disturb(at)
    live.now = T0 + 200
    expected = scan(clean).counters(own=True)
    assert live.settle().counters(own=True) == expected
    assert scan(logs).counters(own=True) == expected
    live.kill()


@pytest.mark.parametrize("restarted", [False, True])
def test_generations_that_shift_at_any_moment_of_a_poll_are_each_read_once(restarted, tmp_path, monkeypatch):
    """Whenever a file is about to be opened, its name may already be another's."""
    opening, countdown = Tail.__init__, [0]

    def generation(number):
        write(log, "".join(line(100 * number + n, f"get_file(): consumed {2**number} bytes") for n in range(10)))
        os.utime(log, (live.now, live.now))  # So it may still grow.

    def open_late(*args, **flags):
        countdown[0] -= 1
        if countdown[0] == 0:
            shift(log)
            generation(4)
        opening(*args, **flags)

    monkeypatch.setattr(Tail, "__init__", open_late)
    for moment in itertools.count(1):
        (logs := tmp_path / f"logs{moment}").mkdir()
        log, live = logs / "ShadowLog", Live(logs, tmp_path / f"state{moment}")
        live.now += 1000
        for number in range(4):
            generation(number)
            if number == 1:
                live.poll()
            if number < 3:
                shift(log)
        if restarted:
            live.kill()
        countdown[0] = moment
        live.poll()
        too_late, countdown[0] = countdown[0] > 0, 0
        found = live.settle().counters(own=True)
        live.kill()
        assert found == scan(logs).counters(own=True), moment
        if too_late:
            break
    assert moment > 10


@pytest.mark.slow
def test_serve_is_killed_100_times_while_logs_rotate(logs, tmp_path):
    rng, done, seen = random.Random(1), threading.Event(), {}
    (clean := tmp_path / "clean").mkdir()

    def keep_writing(rng):
        # Each entry takes a second of log time, so these start well in the past.
        for serial, (_, texts) in enumerate(activity(rng, int(time.time()) - T0 - 100_000)):
            if done.wait(0.03):
                return
            for name, text in texts.items():
                write(clean / name, text)
                write(logs / name, text)
                if rng.random() < 0.015:
                    rotate(rng, logs / name, serial, copying=False)

    writer = threading.Thread(target=keep_writing, args=(random.Random(2),))
    writer.start()
    try:
        for kill in range(100):
            with exporter(logs) as process:  # Leaving it sends SIGKILL.
                if kill % 4:
                    process.ready()
                time.sleep(rng.random() * 1.2 if kill % 4 != 1 else 0)
                if kill % 4:
                    before, seen = seen, process.metrics().counters(own=True)
                    assert never_falls(before, seen)
    finally:
        done.set()
        writer.join()
    expected = scan(clean).counters(own=True)
    assert len(list(logs.iterdir())) > 50
    with exporter(logs).ready() as process:
        time.sleep(15)  # For a line that may follow the last exit.
        assert until(process.metrics).counters(own=True) == expected
