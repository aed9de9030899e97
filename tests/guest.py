"""A Debian tree booted by qemu, with no network, that runs the commands that a test sends over a serial port."""

import contextlib
import json
import os
import select
import shutil
import subprocess

from support import need, succeed

_AGENT = """\
import json, subprocess, sys, tty
tty.setraw(0)
print(json.dumps([0, "booted"]), flush=True)
for line in sys.stdin:
    done = subprocess.run(["bash", "-ec", json.loads(line)], input="", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    print(json.dumps([done.returncode, done.stdout]), flush=True)
"""
_AGENT_UNIT = """\
[Service]
ExecStart=/bin/sh -c 'exec python3 /root/agent.py <>/dev/ttyS1 >&0'
"""


def prepare(root, *command, **environment):
    """Runs a command in a tree that is not booted, and so still has this host's network."""
    inside = ["unshare", "--pid", "--fork", f"--mount-proc={root}/proc", "chroot", root]
    kept = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "TMPDIR")}
    return succeed(*inside, *command, env=kept | {"DEBIAN_FRONTEND": "noninteractive", **environment})


class Guest:
    def __init__(self, popen):
        self._popen = popen

    def answer(self):
        assert select.select([self._popen.stdout], [], [], 1800)[0], "the guest does not answer; see console.log"
        return json.loads(self._popen.stdout.readline())

    def attempt(self, script):
        """The exit status and the output."""
        print(json.dumps(script), file=self._popen.stdin, flush=True)
        return self.answer()

    def run(self, script):
        status, output = self.attempt(script)
        assert status == 0, output + self.attempt("journalctl --no-pager -n 30 -u 'htcondor-exporter*'")[1]
        return output.strip()


@contextlib.contextmanager
def booted(root, scratch, keep):
    """Of the units that are enabled, only those to keep are started."""
    qemu = need("qemu-system-x86_64")
    # This kernel has NVMe and ext4 built in, so it boots without the initramfs that its package insists on.
    packages = ["systemd-sysv", "linux-image-cloud-amd64", "tiny-initramfs"]
    prepare(root, "apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages)
    # Emulation makes every process dear, so the boot leaves out all that has to do with hardware and logins.
    shutil.rmtree(root / "usr/lib/systemd/system-generators")
    for wanted in [*root.glob("usr/lib/systemd/system/*.target.wants/*"), *root.glob("etc/systemd/system/*.wants/*")]:
        if wanted.name not in keep and not wanted.name.startswith("systemd-journald"):
            wanted.unlink()
    (root / "root/agent.py").write_text(_AGENT)
    (root / "etc/systemd/system/agent.service").write_text(_AGENT_UNIT)
    prepare(root, "systemctl", "add-wants", "multi-user.target", "agent.service")
    succeed(need("mke2fs"), "-q", "-t", "ext4", "-d", root, scratch / "disk", "4G")
    [kernel] = root.glob("boot/vmlinuz-*")
    options = "root=/dev/nvme0n1 rootwait rw console=ttyS0 quiet mitigations=off"
    options += " cryptomgr.notests nokaslr systemd.default_timeout_start_sec=600"
    command = [qemu, "-accel", "tcg", "-cpu", "Nehalem", "-m", "1536", "-nodefaults", "-display", "none"]
    command += ["-kernel", kernel, "-append", options, "-no-reboot", "-nic", "none"]
    command += [
        "-drive",
        f"file={scratch}/disk,format=raw,if=none,id=d,cache=unsafe",
        "-device",
        "nvme,drive=d,serial=1",
    ]
    command += ["-serial", f"file:{scratch}/console.log", "-serial", "stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as popen:
        try:
            guest = Guest(popen)
            assert guest.answer() == [0, "booted"]
            yield guest
        finally:
            popen.kill()
