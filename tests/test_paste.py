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
NOT_RUN = "Error from slot1@ep1: Failed to execute '/a.sh': (errno=13: 'Permission denied')"
NO_INPUT = "Transfer input files failure at access point ap. Details: reading from file /a: (errno 2) No such file"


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
        ("AUTHENTICATE:1003:Failed with any method\nAUTHENTICATE:1004:Failed using SSL", "authentication", "using SSL"),
        ('SECMAN:2010:Received "DENIED" from server for user bob', "permission_denied", "user bob"),
        ("CEDAR:6001:Failed to connect to <192.0.2.1:9618?alias=cm.example.org>", "tool_unanswered", "cm.example.org"),
        ('dprintf() had a fatal error in pid 9\nCan\'t open "/l/SchedLog"\nerrno: 13', "log_unwritable", "/l/SchedLog"),
        (f"Hold reason: {NOT_RUN}", "hold", "(code 6 FailedToCreateProcess) because the executable could not"),
        (f" 41.2  bob  3/10 10:00 {NOT_RUN}", "hold", "Job 41.2 "),
        (f"It said `{NOT_RUN}` and\n> {NOT_RUN}", "hold", "held once"),
        (f'HoldReason = "{NOT_RUN}"\nHoldReasonCode = 6\nHoldReasonSubCode = 13', "hold", "code 6/13"),
        (textwrap.fill(f"The queue shows this HoldReason: {NOT_RUN}", 50), "hold", "The file was /a.sh"),
        ("The job attribute PeriodicRemove expression 'a > 1' evaluated to TRUE", "removed_by_policy", "a > 1"),
        ("Job removed by SYSTEM_PERIODIC_REMOVE due to its age", "removed_by_policy", "its age"),
        ('ERROR "Error from slot1@ep1: Could not initiate file transfer"', "shadow_death", "could not connect"),
        ("Configuration Error Line 3 while reading config source /etc/site", "bad_config", "Line 3"),
    ],
)
def test_an_error_that_is_quoted_without_its_time(quoted, kind, said):
    done = cli("explain", "-", "--format", "json", input=f"Hello,\n{quoted}\nThanks\n")
    [finding] = json.loads(done.stdout)["findings"]
    assert (finding["kind"], said in finding["summary"]) == (kind, True)


def explained(text):
    [finding] = json.loads(cli("explain", "-", "--format", "json", input=text).stdout)["findings"]
    return finding


@pytest.mark.parametrize(
    ("above", "job"),
    [("", "JOB_ID"), ("23.0 is our version.", "JOB_ID"), ("#41 with it:", "JOB_ID"), ("41.002:  Job is held.", "41.2")],
)
def test_a_release_rests_on_no_guess(above, job):
    assert f"`condor_release {job}`" in explained(f'{above}\nHoldReason = "{NO_INPUT}"\n')["advice"]


def test_a_subcode_that_is_not_quoted_is_not_known():
    assert "Code 13 Subcode ?" in split(NO_INPUT)["events"]
    assert "(code 13 TransferInputError)" in explained(NO_INPUT)["summary"]


@pytest.mark.parametrize(
    "words", [NO_INPUT, "Job removed by SYSTEM_PERIODIC_REMOVE due to its age", 'ERROR "No" at line 7 in file a.cpp']
)
def test_the_evidence_is_what_was_quoted(words):
    assert explained(f"Hello,\n{words}\n")["evidence"] == [{"file": "stdin", "line": 2, "text": words}]


@pytest.mark.parametrize("body", [(), ("", "0  -  Run Bytes Sent By Job")])
def test_an_exception_with_no_message_blames_nobody(body):
    finding = explained(event(0, 7, "Shadow exception!", *body))
    assert ("does not say whose" in finding["title"], "Bytes" in finding["summary"]) == (True, False)


def test_a_lone_attempt_to_connect_is_told():
    finding = explained(
        line(0, "attempt to connect to <192.0.2.7:9618> failed: No route to host (connect errno = 113).")
    )
    assert (finding["severity"], '192.0.2.7: "No route to host"' in finding["summary"]) == ("info", True)


def test_prose_about_holds_is_no_log():
    assert split("The hold reason is not clear to me.\nHoldReason = undefined\nError from the cluster!\n") == {}


@pytest.mark.parametrize(
    ("message", "kind"),
    [
        ("Request was NOT accepted for claim slot1@ep1 <192.0.2.7:9618> for alice 1.0", "schedd"),
        ("/usr/sbin/condor_startd: Cannot execute", "master"),
        ("BAD EVENT: job (8.0.0) ended, total end count != 1 (2)", "dagman"),
        ("Request to run on slot1@ep1 <192.0.2.7:9618> was ACCEPTED", "shadow"),
        ("DoDownload: SHADOW at 192.0.2.1 failed to write to file /a: (errno 28) No space left on device", "other"),
        ("File transfer completed successfully.", "other"),
        ("Failed to connect to the database", "other"),
        ("Error: something", "other"),
        ("Got SIGTERM. Performing graceful shutdown.", "other"),
    ],
)
def test_an_excerpt_is_of_the_one_log_that_can_have_its_message(message, kind):
    assert list(split(line(0, "Reading on") + line(1, message))) == [kind]


@pytest.mark.parametrize("marks", [("`", "`"), ("```\n", "\n```\nThanks")])
def test_an_event_in_markdown(marks):
    record = held(1, 3, 0).removesuffix("\n...\n")
    assert split(record.join(marks)) == {"events": record + "\n"}


def test_a_known_error_that_is_too_seldom_for_an_incident_is_still_noted_in_an_excerpt(tmp_path):
    error = line(0, "ERROR: SECMAN:2007:Failed to end classad message.")
    for others, noted in ((0, True), (500, False)):
        (tmp_path / "SchedLog").write_text(error + line(1, "Number of Active Workers 0") * others)
        assert ("SchedLog:1, which is too seldom" in cli("explain", tmp_path).stdout) == noted


def test_the_gridmanagers_change_of_state_is_not_the_startds():
    assert "startd" not in split(line(0, "[12] (1.0) gm state change: GM_INIT -> GM_START"))
