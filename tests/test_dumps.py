"""What is read from a stack dump."""

import pytest

from htcondor_exporter.parsing.excerpt import Excerpt
from htcondor_exporter.settings.config import Config
from support import T0

UTILS = "/usr/lib/libcondor_utils_23_0_4.so"
HANDLER = [f"{UTILS}(dprintf_dump_stack+0x28)", f"{UTILS}(_Z17unix_sig_coredumpiP9siginfo_tPv+0x6f)"]
ABORT = ["/lib64/libc.so.6(+0x3e6f0)", "/lib64/libc.so.6(raise+0x16)", "/lib64/libc.so.6(abort+0xd3)"]
OWN = "condor_schedd(_ZN9Scheduler10count_jobsEv+0x1c)"


def dump(*frames, kind="schedd"):
    lines = "".join(f"{frame}[0x7f00]\n" for frame in (*HANDLER, *frames))
    text = f"Stack dump for process 9 at timestamp {T0} (9 frames)\n{lines}"
    return Config().parser(T0).parse(Excerpt(text, kind))


@pytest.mark.parametrize(
    "runtime",
    [
        ["/lib/x86_64-linux-gnu/libc.so.6(strlen+0x1)"],
        ["/lib64/libc-2.17.so(cfree+0x1c)", "/lib64/libstdc++.so.6(_ZdlPv+0x1)"],
        [*ABORT, "/lib64/libc.so.6(__assert_fail+0x46)"],
        [*ABORT, "/lib64/libstdc++.so.6(_ZSt9terminatev+0x7)", "/lib64/libgcc_s.so.1(_Unwind_Resume+0x5)"],
        [*ABORT, f"{UTILS}(_Z8_EXCEPT_PKcz+0x12)"],
        ["condor_schedd(_ZNSt6vectorIiSaIiEE9push_backERKi+0x5)", "condor_schedd(_ZNKSs4findEcm+0x5)"],
    ],
)
def test_the_runtimes_frames_are_skipped(runtime):
    _, crash = dump(*runtime, OWN, "/lib64/libc.so.6(__libc_start_main+0x80)", "condor_schedd(_start+0x25)")
    assert crash.function == "Scheduler::count_jobs"
    assert [frame.text for frame in crash.frames] == [f"{OWN}[0x7f00]"]


def test_a_daemon_that_was_idle_shows_its_wait():
    assert dump("/lib64/libc.so.6(__select+0x5a)", OWN)[1].function == "__select"


def test_a_library_is_not_the_runtime_for_starting_with_the_same_letters():
    assert dump("/usr/lib/libclassad.so.16(_ZN7classad7ClassAd5ClearEv+0x1)", OWN)[1].function == (
        "classad::ClassAd::Clear"
    )


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("main", "main"),
        ("_Z9main_initiPPc", "main_init"),
        ("_ZL10count_slotP7ClassAd", "count_slot"),
        ("_ZNK4Sock7peer_ipEv", "Sock::peer_ip"),
        ("_ZN8ReliSockD2Ev", "ReliSock::~ReliSock"),
        ("_ZN8ReliSockC1ERKS_", "ReliSock::ReliSock"),
        ("_ZN9HashTableIiP4SockE6lookupERKi", "HashTable"),
        ("_Znwm", "_Znwm"),
    ],
)
def test_a_symbol_is_made_readable(symbol, name):
    assert dump(f"condor_schedd({symbol}+0x1)")[1].function == name


@pytest.mark.parametrize(
    ("kind", "frame", "daemon"),
    [
        ("other", "/usr/sbin/condor_negotiator(main+0x1)", "negotiator"),
        ("other", "condor_shared_port", "shared_port"),
        ("other", "condor_scheduniv_exec.12.0(main+0x1)", "dagman"),
        ("other", "condor_unheard_of(main+0x1)", "other"),
        ("master", "/usr/sbin/condor_negotiator(main+0x1)", "master"),
    ],
)
def test_the_frames_name_the_program_when_the_log_does_not(kind, frame, daemon):
    assert [each.origin.daemon for each in dump(*ABORT, frame, kind=kind)] == [daemon, daemon]


def test_a_dump_says_whether_an_except_led_to_it():
    assert dump(*ABORT, f"{UTILS}(_EXCEPT_+0x12)", OWN)[0].variant == "except"
    assert dump(*ABORT, OWN)[0].variant == ""
