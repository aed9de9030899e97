"""The packaged units under a real systemd, beside a real HTCondor. `make test-systemd` runs these, in order.

They share one boot, and so each starts from where the one before it ended.
"""

import json
import shutil

import pytest

from guest import booted, prepare
from htcondor_exporter import __version__
from installing import package
from servers import until
from support import ROOT, Metrics, need, succeed

RELEASE_0_1_0 = "0055006"
CONFIG = "/etc/htcondor-exporter/config.yml"
DROP_IN = "/etc/systemd/system/htcondor-exporter.service.d"


@pytest.fixture(scope="module")
def guest(trees, tmp_path_factory):
    """HTCondor, and release 0.1.0 installed as its manual said."""
    scratch = tmp_path_factory.mktemp("guest")
    root = scratch / "root"
    succeed("cp", "-a", trees("forky"), root)
    shutil.copy(package("deb"), root / "root/package.deb")
    succeed(need("git"), "archive", "--prefix=released/", "--output", scratch / "released.tar", RELEASE_0_1_0, cwd=ROOT)
    succeed("tar", "-xf", scratch / "released.tar", "-C", root / "root")
    shutil.copy("/etc/ssl/certs/ca-certificates.crt", root / "root/cas.crt")
    script = """
        apt-get install -y -qq --no-install-recommends python3-venv curl openssl
        cp /root/cas.crt /etc/ssl/certs/ca-certificates.crt  # This host's, so that pip works as it does here.
        cd /root/released
        python3 -m venv /opt/htcondor-exporter
        /opt/htcondor-exporter/bin/pip install --constraint constraints.txt .
        cp deploy/systemd/*.service /etc/systemd/system/
        echo 'ARGS=--web.listen-address=:19618' > /etc/default/htcondor-exporter
        systemctl enable htcondor-exporter condor
        echo ap.pool.example > /etc/hostname
        printf '%s\\n' ENABLE_URL_TRANSFERS=false NUM_CPUS=1 NEGOTIATOR_INTERVAL=20 SCHEDD_INTERVAL=20 UPDATE_INTERVAL=60 \\
            PERIODIC_EXPR_INTERVAL=60 > /etc/condor/config.d/99-scenario.config  # Less work for the emulator.
        rm -rf /var/log/condor/* /var/spool/condor/*
        chown condor: /var/log/condor /var/spool/condor
        chmod 750 /var/log/condor /var/spool/condor
    """
    prepare(root, "sh", "-ec", script)
    with booted(
        root, scratch, keep=("condor.service", "htcondor-exporter.service", "systemd-tmpfiles-setup.service")
    ) as guest:
        yield guest
    shutil.rmtree(root)
    (scratch / "disk").unlink()


def scrape(guest, url="http://127.0.0.1:19618", options=""):
    script = f"curl -fsS {options} {url}/metrics | grep -v -e '^#' -e ' 0.0$'"
    return Metrics(guest.run(f"for _ in $(seq 300); do {script} && exit; sleep 2; done; exit 1"))


def eventually(guest, name, value):
    until(lambda: scrape(guest)(name) == value, seconds=900, pause=5)


def show(guest, *names):
    return [guest.run(f"systemctl show --value -p {name} htcondor-exporter") for name in names]


def submit(guest, *lines):
    text = "\n".join(["should_transfer_files=YES", "request_memory=64", "request_disk=1024", *lines, "queue"])
    until(lambda: guest.attempt("condor_q")[0] == 0, seconds=900, pause=5)
    guest.run(f"echo '{text}' | su alice -c 'cd && condor_submit'")


def test_the_package_takes_over_from_a_venv_install_with_its_counts(guest):
    submit(guest, "executable=/bin/true", "transfer_output_files=missing")
    eventually(guest, "job_holds_total", 1)
    assert scrape(guest)("exporter_build_info", version="0.1.0") == 1
    guest.run(
        "rm /var/log/condor/EventLog /var/log/condor/ShadowLog; : > /var/log/condor/SchedLog"
    )  # Only the state knows.

    assert "the packaged unit replaces" in guest.run("dpkg -i /root/package.deb")
    assert show(guest, "FragmentPath", "UnitFileState", "ActiveState") == [
        "/usr/lib/systemd/system/htcondor-exporter.service",
        "enabled",
        "active",
    ]
    metrics = scrape(guest)
    assert (metrics("exporter_build_info", version=__version__), metrics("job_holds_total")) == (1, 1)
    assert (metrics("exporter_state_writable"), metrics("exporter_state_rebuilt_timestamp_seconds")) == (1, None)
    guest.run("rm -r /opt/htcondor-exporter /etc/default/htcondor-exporter")


def test_it_follows_the_logs_and_the_epoch_history_in_the_spool(guest):
    submit(guest, "executable=/bin/sh", "arguments=/no/such/script")
    until(lambda: scrape(guest)("job_runs_total", outcome="failed") == 1, seconds=900, pause=5)
    assert "</html>" in guest.run("curl -fsS http://127.0.0.1:19618/")
    guest.run("pkill -KILL -x condor_negotiat")
    eventually(guest, "daemon_crashes_total", 1)
    guest.run("systemctl stop condor")  # The rest goes faster without it.
    # An emulated condor_config_val is too slow at the start, so the spool is found only when it is asked again.
    until(lambda: scrape(guest)("exporter_lines_total", log="epoch_history"), seconds=900, pause=5)


def test_the_counts_survive_a_reload_a_bad_reload_and_a_restart(guest):
    def counts():
        metrics = scrape(guest)
        return [metrics(name) for name in ("job_holds_total", "daemon_crashes_total")]

    pid = show(guest, "MainPID")
    guest.run(f"echo 'user: 5' >> {CONFIG}; systemctl reload htcondor-exporter")
    until(lambda: "Keeping the old configuration" in show(guest, "StatusText")[0], seconds=900, pause=2)
    guest.run(f"sed -i 's/^user:/users:/' {CONFIG}; systemctl reload htcondor-exporter")
    until(lambda: "Listening on" in show(guest, "StatusText")[0], seconds=900, pause=2)
    assert (show(guest, "MainPID"), counts()) == (pid, [1, 1])
    guest.run("rm /var/log/condor/MasterLog*; systemctl restart htcondor-exporter")
    assert (show(guest, "MainPID") != pid, counts()) == (True, [1, 1])
    assert "Traceback" not in guest.run("journalctl -u htcondor-exporter")


def test_a_root_only_key_fails_the_start_until_it_is_a_credential(guest):
    folder, curl = "/etc/htcondor-exporter", ("https://localhost:19618", "--cacert /etc/htcondor-exporter/tls.crt")
    guest.run(f"""cd {folder}
        openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout tls.key -out tls.crt
        chmod 600 tls.key
        echo '{json.dumps({"tls_server_config": {"cert_file": "tls.crt", "key_file": "tls.key"}})}' > web.yml
        echo 'web_config_file: {folder}/web.yml' >> config.yml""")
    assert guest.attempt("systemctl restart htcondor-exporter")[0] == 1
    assert show(guest, "ActiveState", "ExecMainStatus") == ["failed", "2"]
    assert "tls.key: Permission denied" in guest.attempt("systemctl status --full htcondor-exporter")[1]

    guest.run(f"""mkdir {DROP_IN}
        printf '[Service]\\nLoadCredential=tls.key:{folder}/tls.key\\n' > {DROP_IN}/key.conf
        sed -i 's|tls.key|/run/credentials/htcondor-exporter.service/tls.key|' {folder}/web.yml
        systemctl daemon-reload; systemctl start htcondor-exporter""")
    assert scrape(guest, *curl)("job_holds_total") == 1
    guest.run(f"sed -i /^web_config_file/d {CONFIG}; rm {DROP_IN}/key.conf")


def test_the_watchdog_restarts_an_exporter_that_hangs(guest):
    guest.run(f"""printf '[Service]\\nWatchdogSec=45\\n' > {DROP_IN}/watchdog.conf
        systemctl daemon-reload; systemctl restart htcondor-exporter; sleep 50""")
    assert show(guest, "NRestarts", "ActiveState") == ["0", "active"]
    guest.run("systemctl kill --signal=STOP htcondor-exporter")
    until(lambda: show(guest, "NRestarts", "ActiveState") == ["1", "active"], seconds=900, pause=5)
    assert "Watchdog timeout" in guest.run("journalctl -u htcondor-exporter")
    assert scrape(guest)("job_holds_total") == 1
    guest.run(f"rm -r {DROP_IN}")


def test_an_upgrade_restarts_both_units_and_a_removal_stops_them(guest):
    pids = "systemctl show --value -p MainPID htcondor-exporter htcondor-exporter@ce"
    guest.run("""mkdir /var/log/condor-ce
        cp /usr/share/doc/htcondor-exporter/examples/ce.yml /etc/htcondor-exporter/
        systemctl daemon-reload; systemctl enable --now htcondor-exporter@ce""")
    before = set(guest.run(pids).split())
    guest.run("dpkg -i /root/package.deb")
    assert set(guest.run(pids).split()).isdisjoint({*before, "0"})
    assert scrape(guest)("job_holds_total") == 1
    assert scrape(guest, "http://127.0.0.1:19619")("exporter_state_writable") == 1
    guest.run("dpkg --purge htcondor-exporter")
    assert guest.attempt("pgrep -f /usr/bin/htcondor-exporte[r]") == [1, ""]
    assert guest.run("find /var/lib /etc/systemd/system/*.wants -maxdepth 2 -name 'htcondor-exporter*'") == ""


def test_install_and_enable_is_the_whole_set_up(guest):
    guest.run("dpkg -i /root/package.deb; systemctl enable --now htcondor-exporter")
    assert scrape(guest, "http://127.0.0.2:19618")("exporter_lines_total") > 0
