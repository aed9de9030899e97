import json
import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from htcondor_exporter.condor.lognames import FILE_NAMES
from htcondor_exporter.engine.pipeline import Pipeline
from htcondor_exporter.parsing import events as ev
from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.parsing.messages import RULES
from htcondor_exporter.parsing.rule import Fold
from htcondor_exporter.reading.family import Block
from htcondor_exporter.reading.framing import frame
from htcondor_exporter.settings.config import Config
from htcondor_exporter.storage import state
from support import T0, event, held, line, scan, shadow, write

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


def parse(kind, text):
    return Config().parser(T0).parse(Excerpt(text, kind))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.sample[:40])
def test_each_rule_wins_its_own_sample_under_every_header(rule):
    groups = re.match(rule.pattern, rule.sample + "\n", re.ASCII).groups()
    for kind in rule.logs or ("master", "shadow", "starter", "collector"):
        for header in HEADERS:
            [found] = parse(kind, header + rule.sample)
            assert found.origin.at == T0
            assert found == rule.build(found.origin, *groups, *[1] * (rule.fold is Fold.COUNT))


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.sample[:40])
def test_a_hold_reason_cannot_imitate_a_message(rule):
    quoted = f"{rule.sample} No space left on device"
    [by_shadow] = parse("shadow", shadow(0, f"Job 7.0 going into Hold state (code 3,0): {quoted}"))
    [by_schedd] = parse("schedd", line(0, f"Job 7.0 put on hold: {line(0, quoted)}"))
    assert (type(by_shadow), type(by_schedd)) == (ev.ShadowHeld, ev.ScheddHeld)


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
    checkpoint, parser = state.Checkpoint(), Config().parser(T0)
    pipeline = Pipeline(checkpoint.pipeline, parser, Config(execute_hosts=3))
    pipeline.found(kinds)
    pipeline.advance(T0, T0)
    text = frame(data).text
    for kind in kinds:
        pipeline.feed(Block(kind, kind, "file", 1, text, 1, 0, parser.last_time(kind, text, 0)))
    assert state.decode(state.encode(checkpoint)) == checkpoint
    pipeline.advance(2 * T0, 2 * T0)
    for family in pipeline.snapshot(T0).families():
        for sample in family.samples:
            assert all(re.fullmatch(r"[\w.:+-]{1,100}", value, re.ASCII) for value in sample.labels.values()), sample
            assert sample.value >= 0


@given(damaged(SAMPLES + DUMPS))
def test_fuzzed_daemon_logs_leave_sound_state_and_plain_labels(data):
    survives(["core", *(kind for kind in list(FILE_NAMES)[:7])], data)


@given(damaged(RECORDS))
def test_fuzzed_event_logs_leave_sound_state_and_plain_labels(data):
    survives(["events"], data)


@given(damaged(HEADERS))
def test_fuzzed_headers_give_a_time_or_nothing(data):
    parser, text = Config().parser(T0), frame(data).text
    assert all(isinstance(at, int) and 0 <= position < len(text) for position, at in parser.records("master", text))
