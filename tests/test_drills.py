"""Incidents recorded on real pools, and small cases from HTCondor 25, against their expected.txt."""

import json
import re
import shutil

import pytest

from htcondor_exporter.cli import main
from support import DRILLS, Metrics, unpack

CASES = sorted(str(file.parent.relative_to(DRILLS)) for file in DRILLS.rglob("expected.txt"))
SEVERITIES = ["none", "info", "warning", "critical"]


def within(got, wanted):
    low, _, high = wanted.rstrip("+").partition("..")
    return float(low) <= got and (wanted.endswith("+") or got <= float(high or low))


def holds(text, output):
    """Whether one line of an expected.txt does. `output` gives what a command prints."""
    verb, _, rest = text.partition(" ")
    if verb.startswith(("htcondor_", "runs", "incidents", "jobs")):
        selector, wanted = text.rsplit(" ", 1)
        name, labels = selector.partition("{")[0], dict(re.findall(r'(\w+)="(.*?)"', selector))
        if verb.startswith("htcondor_"):
            return within(Metrics(output("scan"))(name, **labels) or 0, wanted)
        rows = map(json.loads, output(name, "--format=json").splitlines())
        return within(sum(all(str(row[key]) == value for key, value in labels.items()) for row in rows), wanted)
    if verb == "story":
        job, _, rest = rest.partition(" ")
        story = " ".join(output("explain", f"--job={job}").split())
        return all(re.search(part, story, re.I) for part in rest.split(" && "))
    if verb not in ("says", "never", "worst"):
        return True  # A comment, or an alert, which test_alerts.py replays.
    findings = json.loads(output("explain", "--all", "--format=json"))["findings"]
    if verb == "worst":
        worst = max((SEVERITIES.index(finding["severity"]) for finding in findings), default=0)
        return within(worst, re.sub("[a-z]+", lambda word: str(SEVERITIES.index(word[0])), rest))
    words = [" ".join(finding[key] for key in ("title", "summary", "likely", "advice")) for finding in findings]
    return any(all(re.search(part, each, re.I) for part in rest.split(" && ")) for each in words) == (verb == "says")


@pytest.mark.parametrize("case", CASES)
def test_numbers_and_words(case, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("logging.root.handlers", [])
    monkeypatch.setattr("gc.freeze", lambda: None)
    logs = (
        shutil.copytree(DRILLS / case / "log", tmp_path / "log")
        if (DRILLS / case / "log").is_dir()
        else unpack(case, tmp_path)
    )
    lines, printed, wrong = (DRILLS / case / "expected.txt").read_text().splitlines(), {}, []

    def output(*command):
        if (folders, command) not in printed:
            assert main([*command, *map(str, folders)]) == 0
            printed[folders, command] = capsys.readouterr().out
        return printed[folders, command]

    for without in [None, *(text.split()[1] for text in lines if text.startswith("also-without "))]:
        folders = (logs,)
        printed.clear()
        if without:
            (logs / without).rename(tmp_path / without)
        for text in lines:
            if text.startswith("[on "):
                pool = logs, *sorted(tmp_path.glob("nodes/*"))
                folders = pool if text == "[on pool]" else (tmp_path / text[4:-1],)
            wrong += [] if holds(text, output) else [(text, without)]
        if without:
            (tmp_path / without).rename(logs / without)
    assert printed
    assert wrong == []
