import json
import os
import random
import re

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from htcondor_exporter.condor.lognames import FILE_NAMES
from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.parsing import grammar, prefixes
from htcondor_exporter.parsing.daemon_messages import DAEMON_RULES
from htcondor_exporter.parsing.error_messages import ERROR_RULES
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.messages import RULES
from htcondor_exporter.parsing.routine_messages import ROUTINE_OF_SLOTS, ROUTINE_STARTS
from htcondor_exporter.parsing.rule import Fold
from htcondor_exporter.parsing.unknown_messages import ROUTINE
from htcondor_exporter.reading.family import Block
from htcondor_exporter.reading.framing import frame
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import format2
from htcondor_exporter.trackers.registry import TrackedState
from support import RECORDINGS, ROOT, T0, event, held, line, scan, write

HEADERS = [
    "03/10/25 10:00:00 ",
    "3/10 10:00:00 ",
    "03/10 10:00:00 (pid:12) ",
    "(1741600800) ",
    "1741600800.123 ",
    "03/10/25 10:00:00.123 (fd:14) (pid:12) (tid:1) (cid:3) (bt:3f1:9) (D_ALWAYS:2|D_FAILURE) ",
    "03/10/2025 10:00:00  ",
    "2025-03-10T11:00:00+0100 ",
    "2025-03-10 10:00:00 ",
    "Mon Mar 10 10:00:00 2025 ",
    "Mar 10 10:00:00 ",
]


PARSER = Config().parser(T0)


def parse(kind, text):
    return PARSER.parse(Excerpt(text, kind))


def meaning(found):
    """An event as one line of text, less the fields that have their defaults."""
    fields = zip(found.__struct_fields__[1:], msgspec.structs.astuple(found)[1:], strict=True)
    return " ".join(
        [type(found).__name__, *(f"{name}={value!r}" for name, value in fields if value not in ("", None, False))]
    )


# Each sample, and on the next line what it means.
MEANINGS = dict(
    pair.partition("\n    ")[::2] for pair in (RECORDINGS / "rule-samples.expected").read_text().strip().split("\n\n")
)
OWN_RULES = (*DAEMON_RULES, *ERROR_RULES)
EVERY_LOG = ("master", "schedd", "shadow", "startd", "starter", "collector", "negotiator", "dagman")


@pytest.mark.parametrize("rule", OWN_RULES, ids=lambda rule: rule.sample[:40])
def test_each_sample_has_its_recorded_meaning_under_every_header(rule):
    text = "".join(f"{header}{rule.sample}\n" for header in HEADERS)
    for kind in rule.logs or EVERY_LOG:
        found = parse(kind, text)
        assert {(each.origin.at, meaning(each)) for each in found} == {
            (T0, MEANINGS[rule.sample].format(n=len(HEADERS)))
        }
        if rule.fold is Fold.NEVER and not rule.banner:
            assert len(found) == len(HEADERS)


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as in Debian 12, that keeps part of a repetition that failed. `(?>(?:...)*)` is right."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")
    assert possessive.search(r"(?:ab?c)*+")
    lines = [(file.name, text) for file in ROOT.glob("exporter/**/*.py") for text in file.read_text().splitlines()]
    assert len(lines) > 1000
    assert [(name, text) for name, text in lines if possessive.search(text)] == []


def test_no_recorded_meaning_is_stale():
    assert set(MEANINGS) == {rule.sample for rule in OWN_RULES}


@pytest.mark.parametrize("kind", [*ROUTINE_STARTS, *ROUTINE_OF_SLOTS])
def test_no_rule_wants_a_message_that_is_passed_over_as_routine(kind):
    routine = [*ROUTINE_STARTS.get(kind, ()), *(f"slot1_2: {start}" for start in ROUTINE_OF_SLOTS.get(kind, ()))]
    wanted = []
    for rule in RULES:
        if (rule.logs and kind not in rule.logs) or any(rule in grammar.banners(kind, fold) for fold in Fold):
            continue
        starts = prefixes.starts(rule.pattern)
        assert starts, f"{rule.pattern} can start with anything"
        for message in (each for each in routine if not re.match("|".join(ROUTINE), each)):
            second = message.partition(" ")[2]
            pairs = [(message, each) for each in starts.first] + [(second, each) for each in starts.second if second]
            wanted += [(message, start) for text, start in pairs if text.startswith(start) or start.startswith(text)]
    assert wanted == []


@pytest.mark.parametrize(("kind", "failures"), [("starter", 1), ("schedd", 2)])
def test_only_in_a_starters_log_does_another_process_repeat_a_failed_download(kind, failures):
    first = line(0, "(pid:8) DoDownload: SHADOW at 192.0.2.1 failed to send file(s): (errno 2) No such file")
    again = [line(0, f"(pid:{pid}) DoDownload: exiting with upload errors") for pid in (8, 9)]
    events = PARSER.parse(Excerpt("".join([first, *again, line(0, "(pid:9) ERROR: it broke")]), kind))
    assert [type(each).__name__ for each in events] == ["TransferFailed"] * failures + ["UnknownError"]
    assert (events[0].errno, events[0].origin.line.text) == ("2", first.strip())


ENDINGS = {
    "together": [
        "(7.0) (50): File transfer completed successfully.",
        "(7.0) (50): Job 7.0 terminated: exited with status 0",
        "(7.0) (50): Reporting job exit reason 100 and attempting to fetch new job.",
        "(7.0) (50): Switching to new job 7.1",
    ],
    "beside another shadow": [
        "(7.0) (50): File transfer completed successfully.",
        "(8.0) (51): Job 8.0 terminated: exited with status 0",
        "(7.0) (50): Job 7.0 terminated: exited with status 3",
        "(7.0) (50): Switching to new job 7.1",
    ],
}


@pytest.mark.parametrize(
    ("ending", "outcome"), [(ENDINGS["together"], "succeeded"), (ENDINGS["beside another shadow"], "failed")]
)
def test_lines_that_are_taken_together_count_as_they_do_apart(logs, ending, outcome):
    start = line(0, "(7.0) (50): Request to run on slot1@ep1 <192.0.2.7:9618> was ACCEPTED")
    for between in ("", line(60, "(9.0) (52): Initializing a VANILLA shadow for job 9.0")):
        (logs / "ShadowLog").write_text(start + between.join(line(60, message) for message in ending))
        metrics = scan(logs)
        assert metrics.by("job_runs_total", "outcome") == {outcome: 1}
        assert metrics.by("shadow_exits_total", "status") == {"100": 1}


# Messages with a field that a user or a peer fills, and the logs that have them.
CARRIERS = {
    "DC_AUTHENTICATE: attempt to open invalid session {}, failing; this session was requested by <192.0.2.9:4000>": EVERY_LOG,
    "PERMISSION DENIED to {} from host 192.0.2.9 for command 1112 (QMGMT_WRITE_CMD), access level WRITE": EVERY_LOG,
    "DC_AUTHENTICATE: required authentication of 192.0.2.9 failed: AUTHENTICATE:1004:{}": EVERY_LOG,
    'ERROR "Bad request ({}) refused" at line 7 in file ./src/a.cpp': EVERY_LOG,
    'ERROR "Error from slot1@ep1: {}" at line 7 in file ./src/a.cpp': ("shadow", "starter", "schedd"),
    "Error: can't find resource with ClaimId ({}": ("startd",),
    "slot1_1: Remote owner is {}": ("startd",),
    "Job 7.0 going into Hold state (code 3,0): {}": ("shadow",),
    "Job 7.0 put on hold: {}": ("schedd",),
    "ReliSock::put_file_with_permissions(): Failed to stat file '/home/a/{}': No such file (errno: 2)": (
        "shadow",
        "starter",
    ),
    "get_file(): Failed to open file /home/a/{}, errno = 2: No such file or directory.": (
        "shadow",
        "starter",
        "schedd",
    ),
    "DoUpload: (Condor error code 12, subcode 28) STARTER at 192.0.2.7 failed to send file(s); SHADOW at {}": (
        "starter",
    ),
    "WriteUserLog::initialize: failed to open file {}": ("schedd", "shadow"),
    "About to exec /scratch/a.sh {}": ("starter",),
    "Output file: /scratch/{}": ("starter",),
    "Error file: /scratch/{}": ("starter",),
    "Submitting HTCondor Node {} job(s)...": ("dagman",),
}
FULL = ["No space left on device", "x: No space left on device", "x: (errno 28) No space left on device"]


def outline(found):
    """What decides how an event is counted."""
    return [
        (type(e), *(getattr(e, name, None) for name in ("kind", "file", "source_line", "code", "status")))
        for e in found
    ]


@pytest.mark.parametrize("carrier", CARRIERS, ids=lambda carrier: carrier[:40])
def test_quoted_text_cannot_pass_for_a_message(carrier):
    texts = [*(rule.sample for rule in RULES), *FULL]
    texts += [line(0, text).rstrip() for text in texts]
    for kind in CARRIERS[carrier]:
        honest = outline(parse(kind, line(0, carrier.format("word"))))
        wrong = [text for text in texts if outline(parse(kind, line(0, carrier.format(text)))) != honest]
        assert (kind, wrong) == (kind, [])


def test_no_rule_is_slow_on_a_long_line():
    """A pattern that is quadratic would need minutes for one of these, where all of them take a moment."""
    for rule in OWN_RULES:
        words = rule.sample.split(" ")
        heads = {" ".join(words[:length]) for length in (1, 3, len(words) // 2, len(words) - 1)}
        lines = [f"{head} {fill * (60_000 // len(fill))}" for head in heads for fill in ("a", " 1", f" {head}: ")]
        found = parse((rule.logs or EVERY_LOG)[0], "".join(line(0, text) for text in lines))
        assert all(len(each.origin.line.text) < 700 for each in found if each.origin.line)


@pytest.mark.parametrize(
    "tag", ["(7.0) (70): ", "(7.0) (70)>(71): ", "(7.0) (70>71): ", "(pid:71) (D_ALWAYS) (7.0) (70): "]
)
def test_a_transfer_child_belongs_to_its_shadow(tag):
    [found] = parse("shadow", line(0, f"{tag}get_file(): consumed 5 bytes of file transmission"))
    assert (found.origin.job, found.origin.pid) == ("7.0", "70")


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        ("master", "Daemon Log is logging: D_ALWAYS D_ERROR"),
        ("master", "Preen (pid 5) exited with status 1"),
        ("master", "procd (pid = 11) exited with status 1"),
        ("master", "Sent SIGHUP to SCHEDD (pid 16)"),
        ("master", 'Sending obituary for "/usr/sbin/condor_schedd"'),
        ("starter", "FILETRANSFER: Failed to execute /usr/libexec/condor/stash_plugin -classad: No such file skipping"),
        (
            "starter",
            "FILETRANSFER: plugin /usr/libexec/condor/curl_plugin: exit_code 0 exit_by_signal: 0 exit_signal: 0",
        ),
        ("schedd", "condor_gridmanager (PID 9, user alice) exited with return code 0."),
        ("dagman", "DAG status: 0 (DAG_STATUS_OK)"),
        (
            "shared_port",
            "SharedPortServer: server was busy, failed to connect to slot1_1: Connection refused (err=111)",
        ),
        ("shadow", "DoDownload: exiting at 3355"),
        ("shadow", "DoUpload: sending file a.out"),
        ("shadow", "Reporting job exit reason 100 and attempting to fetch new job."),
        ("starter", "FILETRANSFER: plugin /usr/libexec/condor/curl_plugin returned 0 (0)"),
        ("schedd", "Putting job 7.0 on hold - cannot expand $$(Arch)"),
    ],
)
def test_lines_that_look_like_trouble_and_are_not(kind, message):
    assert parse(kind, line(0, message)) == []


def test_an_except_over_several_lines_counts_once(logs):
    write(
        logs / "SchedLog",
        line(0, 'ERROR "cannot open "q.log", errno = 13\nsecond line\n" at line 527 in file /b/log.h'),
    )
    metrics = scan(logs)
    assert metrics.by("fatal_errors_total", "daemon", "file", "line") == {"schedd/log.h/527": 1}
    assert metrics("log_errors_total") is None


def test_a_full_disk_is_not_also_an_other_error(logs):
    write(logs / "SchedLog", line(0, "ERROR: write failed: No space left on device"), line(1, "fsync: ERROR something"))
    assert scan(logs).by("log_errors_total", "kind") == {"disk_full": 1, "other": 1}


def test_transfer_statistics_by_side_and_direction(logs):
    def stats(prefix, way, amount):
        return line(
            0, f"{prefix} File Transfer {way}: JobId: 7.0 files: 1 bytes: {amount} seconds: 0.25 dest: 192.0.2.7"
        )

    write(logs / "XferStatsLog", stats("(7.0) (70):", "Upload", 10), stats("(7.0) (70):", "Upload", 5))
    write(
        logs / "XferStatsLog",
        stats("(pid:5)", "Upload", 7),
        stats("(7.0) (70): (peer stats from starter):", "Upload", 7),
    )
    metrics = scan(logs)
    assert metrics.by("transfer_bytes_total", "daemon", "direction") == {"shadow/input": 15, "starter/output": 7}
    assert metrics("transfer_seconds_total", daemon="shadow") == 0.5


AD = {"HoldReasonSubCode": 28, "Cluster": 7, "Proc": 0, "EventTime": "2025-03-10T10:00:00", "HoldReasonCode": 12}
AD |= {"HoldReason": 'a "EventTypeNumber": 5 } & more', "EventTypeNumber": 12}
XML = "".join(f'  <a n="{k}"><{t}>{v}</{t}></a>\n' for k, v in AD.items() for t in ["i" if isinstance(v, int) else "s"])


@pytest.mark.parametrize(
    "record",
    [
        held(0, 12, 28),
        held(0, 12, 28, "Code 1 Subcode 1"),
        held(0, 12, 28, form="%Y-%m-%d %H:%M:%S.123Z"),
        held(0, 12, 28).replace("\t", "    "),
        event(0, 21, "Error from starter on slot1:", "text", "Code 13 Subcode 2") + held(0, 12, 28),
        f"<c>\n{XML}</c>\n",
        f'<?xml version="1.0"?>\n<classads>\n<c>{XML.replace(chr(10), "")}</c>\n</classads>\n',
        json.dumps(AD, indent=2) + "\n",
        json.dumps(AD) + "\n",
    ],
)
def test_a_hold_in_every_form_of_event(record, logs):
    write(logs / "EventLog", record)
    os.utime(logs / "EventLog", (T0, T0))
    metrics = scan(logs)
    assert metrics.by("job_holds_total", "code", "subcode", "fault") == {"12/28/site": 1}
    assert metrics("job_events_total", event="held") == 1
    assert metrics("exporter_last_record_timestamp_seconds") == T0


SAMPLES = [header + rule.sample + "\n" for rule in RULES for header in (HEADERS[0] + "(7.0) (70): ", HEADERS[3])]
RECORDS = [
    held(0, 3, 1),
    event(0, 4, "Job was evicted. Code 1011 Subcode 0"),
    f"<c>\n{XML}</c>\n",
    json.dumps(AD, indent=2) + "\n",
]
DUMPS = [
    "Stack dump for process 1 at timestamp 1741600800 (2 frames)\nlib(_ZN1a1bEv+0x1) [0x1]\n",
    "Exception code: C0000005 X\n",
]
NOISE = st.sampled_from(
    ["9" * 30, "-", "\n", "\0", "\r", '"', "|", "\\ud800", "99/99/99 ", "02/29 ", "٣", "{", "(", " "]
)


@st.composite
def damaged(draw, pieces):
    data = "".join(draw(st.lists(st.sampled_from(pieces), min_size=1, max_size=8))).encode()
    for _ in range(draw(st.integers(0, 4))):
        at = draw(st.integers(0, len(data)))
        data = data[:at] + draw(NOISE.map(str.encode) | st.binary(max_size=4)) + data[at + draw(st.integers(0, 6)) :]
    return data


def survives(kinds, data):
    checkpoint, parser = format2.Checkpoint(), Config().parser(T0)
    pipeline = Pipeline(checkpoint.pipeline, parser, Config(execute_hosts=3))
    pipeline.found(kinds)
    pipeline.advance(T0, T0)
    text = frame(data).text
    for kind in kinds:
        pipeline.feed(Block(kind, kind, "file", 1, text, 1, 0, parser.last_time(kind, text, 0)))
    stored = format2.checkpoint_of(format2.few_rows(checkpoint)).pipeline
    for part in TrackedState.__struct_fields__:
        assert (getattr(stored, part) or None) == (getattr(checkpoint.pipeline, part) or None)
    pipeline.advance(2 * T0, 2 * T0)
    for family in pipeline.snapshot(T0).families():
        for sample in family.samples:
            assert all(re.fullmatch(r"[\w.:+-]{1,100}", value, re.ASCII) for value in sample.labels.values()), sample
            assert sample.value >= 0


@given(damaged(SAMPLES + DUMPS))
def test_fuzzed_daemon_logs_leave_sound_state_and_plain_labels(data):
    survives(["core", *(kind for kind in list(FILE_NAMES)[:7]), "dagman", "gridmanager"], data)


@given(damaged(RECORDS))
def test_fuzzed_event_logs_leave_sound_state_and_plain_labels(data):
    survives(["events"], data)


@given(damaged(HEADERS))
def test_fuzzed_headers_give_a_time_or_nothing(data):
    parser, text = Config().parser(T0), frame(data).text
    assert all(isinstance(at, int) and 0 <= position < len(text) for position, at in parser.records("master", text))


@pytest.mark.parametrize("order", [sorted, reversed, list])
@pytest.mark.parametrize("extra", ["", "é", "\r"])
def test_evidence_has_its_line_number_wherever_it_stands_in_a_block(order, extra):
    chance = random.Random(1)
    lines = [f"{extra * (n == 5)}{n} " + "x" * chance.choice([0, 30, 300, 3000]) for n in range(1, 400)]
    taken = frame("".join(f"{each}\n" for each in lines).encode())
    assert bool(taken.milestones) == (not extra)
    excerpt = Excerpt(taken.text, "master", milestones=taken.milestones)
    starts = [at for at, letter in enumerate(excerpt.text[:-1]) if letter == "\n"]
    for index in order(chance.sample(range(len(starts)), 40)):
        assert excerpt.line(starts[index]).number == index + 1
