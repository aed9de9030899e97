"""HTCondor's wordings of hold and vacate reasons, and what each is taken to mean."""

import pytest

from htcondor_exporter.blame import wording
from htcondor_exporter.blame.causes import cause_of
from htcondor_exporter.blame.code_words import CODE_WORDS
from htcondor_exporter.condor import codes
from htcondor_exporter.records.record import Run

IN = "Transfer input files failure at execution point slot1@ep1 while receiving files from access point ap. Details: "
OUT = "Transfer output files failure at access point ap while receiving files from execution point ep1. Details: "
OLD_IN = "Error from slot1@ep1: SHADOW at 192.0.2.1 failed to send file(s) to <192.0.2.9:1>"
OLD_OUT = "Error from slot1@ep1: STARTER at 192.0.2.9 failed to send file(s) to <192.0.2.1:9618>"
DOCKER = "Error from slot1@ep1: Error running docker job: OCI runtime create failed: "
FULL = "(errno 28) No space left on device"
PROBE = "||FILETRANSFER:1:FILETRANSFER: Failed to execute /x/stash_plugin -classad: No such file or directory skipping"


def by_url(error, url="http://s.example.org/f"):
    return f"FILETRANSFER:1:non-zero exit (1) from /x/curl_plugin. |Error: {error} ( URL file = {url} ){PROBE}"


@pytest.mark.parametrize(
    ("code", "subcode", "detail", "blame"),
    [
        (13, 28, f"{IN}writing to file /scratch/f: {FULL}", "execute_host:disk_full"),
        (12, 28, f"{OUT}writing to file /data/f: {FULL}", "access_point:disk_full"),
        (12, 122, f"{OUT}writing to file /home/f: (errno 122) Disk quota exceeded", "user:quota"),
        (12, 2, f"{OUT}writing to file /home/no/f: (errno 2) No such file", "user:output_path"),
        (
            12,
            13,
            f"{OUT}writing to file /s/1/0/cluster1.proc0.subproc0.tmp/f: (errno 13) x",
            "access_point:spool_write",
        ),
        (13, 256, by_url("received size 8b does not match expected size 9b"), "endpoint:cut_short"),
        (13, 256, by_url("No namespace found for path"), "user:url_missing"),
        (13, 256, f"{IN}plugin x_plugin exited with code 1, unable to open output file /a", "unknown:plugin_no_result"),
        (13, 116, f"{IN}reading from file /home/f: (errno 116) Stale file handle", "access_point:stale_mount"),
        (12, 5, f"{OUT}reading from file /scratch/f: (errno 5) Input/output error", "execute_host:io_error"),
        (13, 13, f"{IN}reading from file /home/f: (errno 13) Permission denied", "user:unreadable_input"),
        (13, 0, f"{IN}Failed to receive GoAhead message from 192.0.2.1.", "unknown:transfer_cut_off"),
        # Before 9.12, 12 was the side that could not write and 13 the side that could not read.
        (13, 2, f"{OLD_OUT}: error reading from /dir_1/f: (errno 2) No such file", "user:missing_output"),
        (13, 2, f"{OLD_IN}: error reading from /home/f: (errno 2) No such file", "user:missing_input"),
        (12, 28, f"{OLD_IN}; STARTER at 192.0.2.9 failed to write to file /f: {FULL}", "execute_host:disk_full"),
        (12, 28, f"{OLD_OUT}; SHADOW at 192.0.2.1 failed to write to file /f: {FULL}", "access_point:disk_full"),
        (13, 256, by_url("The requested URL returned error: 404", "http://s/503/timeout"), "user:http_404"),
        (13, 256, by_url("The requested URL returned error: 503", "http://s/not found"), "endpoint:http_503"),
        (13, 256, by_url("The requested URL returned error: 429"), "endpoint:http_429"),
        (13, 256, by_url("Failed to connect to s port 443 after 2 ms: Connection refused"), "endpoint:refused"),
        (13, 256, by_url("Could not resolve host: s.example.org"), "unknown:dns"),
        (13, 122, f"{IN}writing to file /scratch/f: (errno 122) Disk quota exceeded", "execute_host:disk_full"),
        (12, 122, f"{OUT}writing to file C:\\out\\f: (errno 122) Unknown error", "unknown:output_failed"),
        (7, 122, "Failed to open '/home/o' as standard output: Disk quota exceeded (errno 122)", "user:quota"),
        (4, 0, "Job credentials are not available", "access_point:credentials_missing"),
        (4, 0, "Error from slot1@ep1: Proxy about to expire", "user:CorruptedCredential"),
        (6, 0, f"{DOCKER}exec: 'fit': executable file not found in $PATH: unknown", "user:container_command"),
        (6, 0, f"{DOCKER}exec: './fit': permission denied: unknown", "user:container_command"),
        (6, 0, f"{DOCKER}error running hook #0: nvidia-container-cli: driver error", "execute_host:ContainerError"),
        (35, 0, "failed to register layer: write /usr/lib/x: no space left on device", "execute_host:disk_full"),
        (35, 0, "toomanyrequests: You have reached your pull rate limit", "unknown:registry_failed"),
        (21, 0, "Error from slot1@ep1: the machine is low on memory", "execute_host:node_out_of_memory"),
        (21, 0, "Error from slot1@ep1: worker node is out of disk space", "execute_host:disk_full"),
        (None, None, "Error from slot1@ep1: unable to restart the ProcD after several", "execute_host:procd_lost"),
        (1002, 0, "Error from slot1@ep1: chown error on /x: Operation not permitted", "execute_host:StarterError"),
        (0, 0, "Error from slot1@ep1: Failed to open '/in' as standard input: x (errno 2)", "user:UnableToOpenInput"),
        (13, 256, by_url("SSL certificate problem: certificate has expired"), "endpoint:tls"),
        (13, 256, by_url("Operation too slow. Less than 1024 bytes/sec"), "endpoint:timeout"),
        (13, 256, by_url("Could not open file /no/such", "file:///no/such"), "user:url_missing"),
        (13, 256, by_url("Something new"), "unknown:plugin_failed"),
        (13, 62, "File transfer plugin /x/curl_plugin timed out after 6 seconds.", "endpoint:timeout"),
        (13, -1002, "", "execute_host:plugin_broken"),
        (34, 102, "", "user:memory_limit"),
        (34, 104, "", "user:disk_limit"),
        (34, 0, "Job has exceeded allocated disk (1.00 MB). Consider increasing request_disk.", "user:disk_limit"),
        (34, 0, "Docker job has gone over memory limit of 8055 Mb", "user:memory_limit"),
        (26, 0, "The system macro SYSTEM_PERIODIC_HOLD expression 'MemoryUsage > 5' is TRUE", "user:memory_limit"),
        (21, 0, "Job exceeded its disk request", "user:disk_limit"),
        (26, 0, "The system macro SYSTEM_PERIODIC_HOLD expression 'RequestMemory > 9' is TRUE", "policy:SystemPolicy"),
        (26, 0, "Job spent too long in TransferringInput", "unknown:transfer_stalled"),
        (26, 0, "The system macro SYSTEM_PERIODIC_HOLD expression 'NumJobStarts > 5' is TRUE", "policy:SystemPolicy"),
        (1, 0, "out of memory, disk full (by user alice)", "planned:UserRequest"),
        (6, 8, "Failed to execute '/dir_1/x': (errno=8: 'Exec format error')", "user:FailedToCreateProcess"),
        (14, 116, "Cannot access initial working directory /home/a: Stale file handle", "access_point:stale_mount"),
        (35, 0, "Cannot pull image x", "user:InvalidDockerImage"),
        (35, 0, "Cannot connect to the Docker daemon at unix:///x", "execute_host:ContainerError"),
        (1024, 0, "Failed to create LV for scratch dir", "execute_host:ScratchDirError"),
        (1008, 0, "Job not found at execution machine", "execute_host:starter_gone"),
        (1008, 0, "Claim not found at execution machine", "execute_host:claim_gone"),
        (1008, 0, "Job disconnected too long: JobLeaseDuration (2400 seconds) expired", "execute_host:lease_expired"),
        (1008, 0, "", "execute_host:ReconnectFailed"),
        (None, None, "Error from slot1@ep1: Worker node is out of memory", "execute_host:node_out_of_memory"),
        (None, None, "Underlying thin pool is out of space and not recovering", "execute_host:disk_full"),
        (None, None, "Startd was draining", "planned:StartdDraining"),
        (None, None, "", "unknown:held"),
        (12, 2, f"{OUT}reading from file /e/dir_1/_condor_stdout: (errno 2) x", "unknown:scratch_emptied"),
        (0, 0, "The moon is full", "unknown:Unspecified"),
        (0, 0, "Cannot expand $$ expression (Gpu).", "user:macro_undefined"),
        (0, 0, "Failed to start GAHP: no key", "unknown:grid_helper"),
        (0, 0, "Attempts to submit failed: no such queue", "unknown:grid_refused"),
        (13, 2, f"{IN}reading from file /tmp/x509up_u7: (errno 2) No such file", "user:missing_proxy"),
        (12, 256, by_url("the object already exists"), "user:url_exists"),
        (12, 0, "STARTER at 192.0.2.9 failed to receive file /e/f: non-zero exit(256)", "unknown:plugin_failed"),
        (35, 0, "Error from slot1@ep1: could not select device driver", "execute_host:ContainerError"),
        (6, 2, "Failed to execute '/opt/condor_job_wrapper.sh' with arguments a", "execute_host:site_wrapper"),
        (6, 7, "Failed to execute '/opt/condor_job_wrapper.sh' with arguments a", "user:FailedToCreateProcess"),
        (6, 2, "Failed to execute '/home/a/wrapper.sh'", "user:FailedToCreateProcess"),
        (26, 0, "Memory usage is too low for the request", "policy:SystemPolicy"),
        (26, 0, "expression 'ResidentSetSize > 9 || time() - QDate > 9' evaluated", "policy:SystemPolicy"),
        (26, 0, "expression 'ResidentSetSize > 9 || ImageSize > 9' evaluated", "user:memory_limit"),
        (None, None, "Error from slot1@ep1: FATAL: executable file not found in $PATH", "user:container_command"),
        (None, None, "Error from slot1@ep1: Could not initiate file transfer", "execute_host:no_way_back"),
        (None, None, "Can no longer talk to condor_starter <192.0.2.7:9618>", "execute_host:link_lost"),
    ],
)
def test_the_text_names_the_cause_and_the_side(code, subcode, detail, blame):
    assert cause_of(Run("1.0", 0, "hold", code=code, subcode=subcode, detail=detail)).blame == blame


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"outcome": "failed", "exit_code": 126}, "exited with code 126: a command was found but could not be run"),
        ({"outcome": "failed", "exit_code": 137}, "for lack of memory: a shell reports SIGKILL in this way"),
        ({"outcome": "failed", "exit_code": -1073741819}, "exited with code -1073741819"),
        ({"outcome": "failed", "exit_code": 0xC0000135}, "0xC0000135 (dll not found)"),
        ({"outcome": "failed", "signal": -1073741819}, "died of Windows exception 0xC0000005 (access violation)"),
        ({"outcome": "failed", "signal": 4}, "died of SIGILL: the job used an instruction"),
        ({"outcome": "removed", "detail": "The system macro SYSTEM_PERIODIC_REMOVE"}, "a removal rule became true"),
        ({"outcome": "removed", "detail": "Ended by SYSTEM_PERIODIC_REMOVE: too old"}, "a removal rule became true"),
        ({"outcome": "removed", "detail": "Run time exceeded"}, "a removal rule became true"),
        ({"outcome": "removed", "detail": "Run time exceeded (by user a)"}, "someone ran condor_rm"),
        ({"outcome": "removed", "detail": "via condor_rm (by user a)"}, "someone ran condor_rm"),
        ({"outcome": "removed", "executed": False, "seconds": 7200}, "had stalled"),
        ({"outcome": "exception", "status": "signal"}, "the shadow died of a signal"),
        ({"outcome": "hold", "code": 3, "exit_code": 127}, "held because the job exited with code 127"),
        ({"outcome": "hold", "code": 3, "signal": 15, "detail": "PeriodicHold"}, "own hold expression became true"),
        ({"outcome": "finished"}, "finished"),
    ],
)
def test_how_a_run_ended(fields, said):
    assert said in wording.how_it_ended(Run("1.0", 0, **fields))


def test_every_code_has_words_of_its_own_and_a_cause_that_has_words():
    names = codes.HOLD_NAMES | codes.VACATE_NAMES
    assert CODE_WORDS.keys() == set(names.values())
    assert len({words.why for words in CODE_WORDS.values()}) == len(names)
    for number in set(names) - {"0"}:
        cause = cause_of(Run("1.0", 0, "hold" if int(number) < 1000 else "eviction", code=int(number)))
        assert wording.words_of(cause.token, cause.side).why, number


def test_a_plugins_subcode_is_not_read_as_an_errno():
    assert wording.errno_words("plugin_failed", 12, 1, by_url("no")) == ""
    assert wording.errno_words("timeout", 13, 62, "") == ""
    assert wording.errno_words("missing_input", 13, 2, "").startswith("errno 2: ENOENT")
