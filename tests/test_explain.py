import html
import json
import re
import textwrap

import msgspec
import pytest

import incidents
from htcondor_exporter.condor.secrets import redact
from htcondor_exporter.observations.observation import MAX_LINES
from htcondor_exporter.observations.store import MAX_KEYS
from support import cli, died, event, held, line, scan, started, unpack, write

DIAGNOSES = {
    "crash_loop": (
        incidents.schedd_crash_loop(),
        ["schedd died 3 times of ACCESS_VIOLATION", "within seconds of starting", "ProcAPI::grabOffsets"],
    ),
    "hold": (
        incidents.spool_write_hold(),
        [
            "Job 512.0 was held twice",
            "12/2",
            "status 112",
            "spool folder after ACL errors",
            "146 MB",
            "6 hours",
            "permissions",
            "not at disk space or preemption",
        ],
    ),
    "fatal_error": (
        incidents.starter_assert(),
        [
            "NTsenders.C",
            "about 5 minutes after starting",
            "stays Claimed/Idle",
            "link between the starter and the shadow",
            "load on the submit host",
        ],
    ),
    "eviction": (
        incidents.eviction_output_lost(),
        ["Job 88.0 was evicted", "107", "no output came back", "when_to_transfer_output", "spool"],
    ),
}


def mail(files, quote="> ", width=None):
    parts = ["Hi all,\n\nOur pool has been in trouble since 10:00:00 on 3/10. Any ideas?\n"]
    for text in files.values():
        lines = [
            part
            for whole in text.splitlines()
            for part in (
                textwrap.wrap(whole, width, break_long_words=False, break_on_hyphens=False) if width else [whole]
            )
        ]
        parts.append(
            "Here is another log:\n\n" + "".join(f"{quote}{part}\n" for part in lines) + "Thanks for reading.\n"
        )
    return "\n".join(parts)


PASTES = {
    "quoted": mail,
    "indented": lambda files: mail(files, "    ").replace("\n", "\r\n"),
    "wrapped": lambda files: mail(files, "> > ", 72),
    "quoted again in a reply": lambda files: mail(files, "") + "\nOn Monday someone wrote:\n" + mail(files),
    "from grep": lambda files: "".join(
        f"{name}:{text}" if "Log" in name else text for name, log in files.items() for text in log.splitlines(True)
    ),
    "run together": lambda files: "".join(files.values()),
}


def findings(*args, **options):
    done = cli("explain", "--format", "json", *args, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["findings"]


@pytest.mark.parametrize("form", ["text", "json", "html"])
@pytest.mark.parametrize("pasted", [False, True])
@pytest.mark.parametrize("kind", DIAGNOSES)
def test_the_four_diagnoses(kind, pasted, form, logs):
    files, phrases = DIAGNOSES[kind]
    done = cli("explain", "--format", form, "-" if pasted else incidents.save(files, logs), input=mail(files))
    said = " ".join(html.unescape(done.stdout).split())
    assert [phrase for phrase in phrases if phrase not in said] == []
    assert incidents.SECRET not in said


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize("kind", DIAGNOSES)
def test_a_paste_says_what_the_folder_says(kind, paste, logs):
    files, _ = DIAGNOSES[kind]
    [from_folder], [from_paste] = findings(incidents.save(files, logs)), findings("-", input=PASTES[paste](files))
    assert (from_paste["kind"], from_paste["summary"]) == (kind, from_folder["summary"])


def test_pasted_events_and_a_stack_dump():
    dump = "Stack dump for process 5 at timestamp 1741600800 (3 frames)\nlib.so(_Z18dprintf_dump_stackv+0x28) [0x7f]\ncondor_schedd(_ZN9Scheduler10count_jobsEv+0x1) [0x55]\n"
    text = mail({"a": held(0, 12, 28), "b": line(0, "Shadow pid 3 switching to job 1.0") + dump, "c": died(0, 5)})
    summaries = {finding["kind"]: finding["summary"] for finding in findings("-", input=text)}
    assert "errno 28: ENOSPC" in summaries["hold"]
    assert (
        "SIGSEGV (an invalid memory access). Its stack dump puts the fault in Scheduler::count_jobs"
        in summaries["crash"]
    )


def test_interruptions_in_an_event_log_alone(logs):
    write(logs / "EventLog", event(0, 7, "Shadow exception!", "why"), event(9, 24, "Job reconnection failed", "why"))
    assert {finding["kind"] for finding in findings(logs)} == {"shadow_death", "reconnect_failed"}


def test_evidence_points_at_the_right_lines(tmp_path):
    logs = unpack("pool-breakdowns", tmp_path)
    write(logs / "mail.txt", mail(incidents.spool_write_hold()))
    for path in (logs / "mail.txt", logs):
        evidence = [each for finding in findings(path, "--all") for each in finding["evidence"]]
        assert len(evidence) > 5
        for each in evidence:
            assert each["text"][:60] in (logs / each["file"]).read_text().split("\n")[each["line"] - 1]
        (logs / "mail.txt").unlink(missing_ok=True)


def test_healthy_logs(tmp_path):
    logs = unpack("pool-healthy", tmp_path)
    assert re.match(r"No known fault was found in .* HTCondor is stopped on this host.\n", cli("explain", logs).stdout)
    assert findings(logs) == []


def test_a_few_ranked_findings_and_the_rest_on_request(tmp_path):
    logs = unpack("pool-faults", tmp_path)
    few, everything = findings(logs), findings(logs, "--all")
    assert [finding["fault"] == "user" for finding in few] == [False] * 6 + [True] * 3
    assert ([finding["state"] for finding in few[:6]].index("over"), few[4]["kind"]) == (4, "crash_loop")
    assert sum(finding["count"] for finding in everything if finding["kind"] == "hold") == 13


def test_prose_alone_is_an_error_and_not_a_clean_bill():
    done = cli("explain", "-", input="My jobs are held, please help.\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert "no HTCondor log lines" in done.stderr


def test_log_text_stays_text_in_a_terminal(logs):
    write(logs / "EventLog", held(0, 3, 0, "\x1b[2J\x9b0m \u202eevil \x07"))
    text = cli("explain", logs).stdout
    assert r"\x1b[2J" in text
    assert all(character.isprintable() or character == "\n" for character in text)


@pytest.mark.parametrize(
    "text",
    [
        "capability (<192.0.2.7:1267>#SECRET)",
        'Invalid ClaimId from negotiator (<192.0.2.7:9618?a=b>#170#1#[Encryption="YES";]SECRET)',
        "&lt;192.0.2.7:9618&gt;#170#1#SECRET",
        "token eyJhbGciOi.SECRET.SECRET refused",
        "Authorization: Bearer SECRET",
        "https://alice:SECRET@example.org/f",
        "https://example.org/f?X-Amz-Signature=SECRET&authz=SECRET&access_token=SECRET",
        'password = "SECRET"',
        "x" * 590 + " <192.0.2.7:1>#SECRET" + "y" * 5000,
    ],
)
def test_secrets_are_redacted(text):
    assert "SECR" not in redact(text)


def test_secrets_do_not_reach_the_checkpoint(live, logs):
    secret = f"<192.0.2.7:1>#{incidents.SECRET}"
    write(logs / "EventLog", held(0, 3, 0, secret))
    write(logs / "StartLog", line(0, f'ERROR "bad id {secret}" at line 1 in file a.cpp'))
    live.poll()
    saved = b"".join(file.read_bytes() for file in live.state_dir.iterdir()).decode("latin-1")
    assert saved.count("[redacted]") >= 2
    assert incidents.SECRET not in saved


def test_evidence_is_bounded(live, logs):
    write(logs / "SchedLog", *(line(n, f'ERROR "{"x" * 5000}" at line {n % 1500} in file a.cpp') for n in range(2000)))
    write(logs / "MasterLog", *(text for n in range(2000) for text in (started(n, n), died(n, n))))
    live.poll()
    incidents = live.incidents()
    [loop] = (each for each in incidents if each.kind == "crash_loop")
    assert (len(loop.evidence) >= MAX_LINES, loop.count) == (True, 2000)
    assert len(incidents) <= MAX_KEYS + 1
    assert max(len(msgspec.json.encode(each)) for each in incidents) < 10_000
    assert scan(logs)("fatal_errors_total") == 2000


def test_progress_on_long_input_goes_to_standard_error(logs):
    write(logs / "SchedLog", *(line(n, "x" * 5000) for n in range(5000)))
    done = cli("explain", logs, "--format", "json")
    assert re.findall(r"(\d+)%", done.stderr) == ["0", "25", "50", "75", "100"]
    assert json.loads(done.stdout)["findings"] == []
