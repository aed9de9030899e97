"""A paste gives the lines that the files have."""

import json
import textwrap

import pytest

from htcondor_exporter.parsing.clock import Clock
from htcondor_exporter.reading import paste
from support import T0, cli, died, event, exiting, held, line

LOGS = {
    "events": event(0, 4, "Job was evicted.", "(0) CPU times", "650000000  -  Run Bytes Sent By Job")
    + held(1, 3, 0, "03/10/25 10:00:00 is only what the user wrote"),
    "master": died(0, 1),
    "dagman": line(0, "DAG status: 2 (DAG_STATUS_NODE_FAILED)") + line(0, "  Hold reason: SCHEDD at x failed"),
    "shadow": exiting(0, 107),
    "epoch_history": 'Environment = "A=1"\nExitCode = 127\n'
    f'*** EPOCH ClusterId=7 ProcId=0 RunInstanceId=0 Owner="alice" CurrentTime={T0}\n',
}


def split(text):
    return {kind: log.lstrip("\n") for kind, log in paste.split(text, Clock(anchor=T0)).items()}


@pytest.mark.parametrize("quote", ["", "# ", "#", "> > ", "    ", "// ", "{n}:", "{n:6}\t"])
def test_quoting(quote):
    mail = "Hello,\n"
    for log in LOGS.values():
        mail += "\nAnd then I saw this:\n"
        mail += "".join(quote.format(n=n) + text for n, text in enumerate(log.splitlines(keepends=True), 1))
    assert split(mail) == LOGS


def test_an_event_that_has_lost_its_tabs():
    text = event(0, 4, "Job was evicted.", "(0) CPU times", "650000000  -  Run Bytes Sent By Job")
    assert split(text.replace("\t", "")) == split(text.expandtabs()) == {"events": text}


def test_a_wrapped_hold_reason():
    text = held(
        0, 12, 2, "Transfer output files failure at access point ap1 while receiving files from the execution point"
    )
    wrapped = "".join(
        textwrap.fill(each, 72, expand_tabs=False, replace_whitespace=False) + "\n" for each in text.splitlines()
    )
    assert split(wrapped)["events"].replace("\n\n", "\n") == text


def test_a_jobs_environment_joins_no_other_log():
    text = died(0, 1) + 'Environment = "A=' + "x" * 60 + '\nhidden=1"\n'
    assert split(text) == {"master": died(0, 1)}


def test_a_message_that_a_web_page_wrapped_under_its_own_start():
    text = "    " + line(0, "The SCHEDD (pid 1) died due to") + " " * 22 + "signal 11 (Segmentation fault)\n"
    assert split(text) == {"master": died(0, 1)}


def test_the_job_routers_lines_are_its_own():
    text = line(0, "Can't resolve collector ce; skipping") + line(0, "JobRouter failure (src=5.0,route=A): no luck")
    assert split(text) == {"job_router": text}


@pytest.mark.parametrize(
    ("quoted", "kind", "said"),
    [
        (
            'It says `ERROR "No spool directory" at line 7 in file src/schedd.cpp`.',
            "fatal_error",
            "schedd.cpp at line 7",
        ),
        ("ERROR: AUTHENTICATE:1003:Failed to authenticate with any method", "authentication", "with any method"),
        ("Configuration Error Line 3 while reading config source /etc/site", "bad_config", "Line 3"),
    ],
)
def test_an_error_that_is_quoted_without_its_time(quoted, kind, said):
    done = cli("explain", "-", "--format", "json", input=f"Hello,\n{quoted}\nThanks\n")
    [finding] = json.loads(done.stdout)["findings"]
    assert (finding["kind"], said in finding["summary"]) == (kind, True)
