"""Runs the commands of docs/first-page.md on a live pool, as they are written."""

import email
import email.policy
import re
import shutil

import pytest

from installing import package
from live_pool import live_pool
from servers import until
from support import ROOT, succeed

# systemd cannot run in the pool's namespaces. under_systemd.py tests the units themselves.
SYSTEMCTL = r"""#!/bin/bash
[[ $1 == enable || $1 == restart ]] || exit 0
cd /
for name in "${@:2}"; do
  [[ $name == -* ]] && continue
  key() { sed -n "s/^$1=-\?//p" "/usr/lib/systemd/system/$name.service"; }
  [[ $(key ExecStart) ]] || exit 5
  (
    [[ -f $(key EnvironmentFile) ]] && . "$(key EnvironmentFile)"
    [[ $(key StateDirectory) ]] && export STATE_DIRECTORY=/var/lib/$(key StateDirectory)
    eval "exec setpriv --reuid=$(id -u "$(key User)" || echo 0) $(key ExecStart)"
  ) </dev/null >"/var/log/$name.out" 2>&1 &
done
"""
MAIL_SERVER = r"""
import itertools, socketserver
class Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for command in self.rfile:
            if command.startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                text = b"".join(itertools.takewhile(b".\r\n".__ne__, self.rfile))
                with open("/root/mail", "ab") as file:
                    file.write(text + b"\0")
            self.wfile.write(b"221 bye\r\n" if command.startswith(b"QUIT") else b"250 ok\r\n")
socketserver.ThreadingTCPServer(("127.0.0.1", 25), Session).serve_forever()
"""


@pytest.mark.slow
def test_the_first_page_leads_from_the_package_to_a_mail(trees, tmp_path, monkeypatch):
    monkeypatch.setenv("EXTRA_CONFIG", "NETWORK_HOSTNAME = ap.pool.example")
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs/first-page.md").read_text())
    tree = tmp_path / "tree"  # A copy, since this installs things.
    succeed("cp", "-a", trees("forky"), tree)
    shutil.copy(package("deb"), tree / "root")
    (tree / "usr/local/bin/systemctl").write_text(SYSTEMCTL)
    (tree / "usr/local/bin/systemctl").chmod(0o755)
    (tree / "root/mail_server.py").write_text(MAIL_SERVER)
    # The pool has no network, so what the page installs is fetched first.
    [install] = re.findall("apt-get install .*", "".join(blocks))
    succeed("chroot", tree, "env", "-u", "TMPDIR", "sh", "-c", f"apt-get update -qq && {install} --download-only")
    try:
        with live_pool(tree, "python3 /root/mail_server.py &", tmp_path) as pool:
            printed = "".join(pool.run(f"cd /root\n{block}") for block in blocks)
            first, _, _ = until(lambda: b"\0" in (sent := (tree / "root/mail").read_bytes()) and sent, 180).partition(
                b"\0"
            )
            own = pool.run("htcondor-exporter status || echo $?")
    finally:
        print(*(file.read_text()[-2000:] for file in tree.glob("var/log/*.out")), sep="\n")
        shutil.rmtree(tree, ignore_errors=True)
    assert re.search("HTCONDOR OK .* on 1 host", printed)
    assert re.fullmatch(r"(?s)HTCONDOR CRITICAL - The negotiator .*\n2\n", own)
    mail = email.message_from_bytes(first, policy=email.policy.default)
    body = mail.get_body().get_content()
    assert (mail["To"], "HTCondorDaemonCrashLooping" in mail["Subject"]) == ("oncall@example.org", True)
    assert "The negotiator on ap.pool.example has crashed 3 times in a row. Cause: it was killed outright" in body
    assert "http://ap.pool.example:19618/findings/crash_loop?daemon=negotiator" in body
