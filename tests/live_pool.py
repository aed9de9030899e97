"""A real pool that a test keeps running, and gives commands to."""

import contextlib
import shlex
import subprocess
from pathlib import Path

from servers import until
from support import ROOT, need, succeed


class LivePool:
    def __init__(self, tree, pid):
        self.tree = tree
        # The pool has its own network and processes, so a command that runs there can reach nothing else.
        self.enter = [need("nsenter"), f"--target={pid}", "--net", "--pid", "--mount", "--uts", "--root", "--wd"]

    def run(self, script):
        """It may use the helpers of pool/prelude.sh."""
        return succeed(*self.enter, "env", "-u", "TMPDIR", "bash", "-ec", f". /root/helpers.sh\n{script}", timeout=300)

    def reach(self, program):
        """A script that runs one of HTCondor's tools in the pool."""
        return f'exec {shlex.join(self.enter)} {program} "$@"'


@contextlib.contextmanager
def live_pool(tree, scenario, folder):
    """It is ready once the scenario has run."""
    helpers = tree / "root/helpers.sh"
    helpers.unlink(missing_ok=True)
    ready = "declare -f >/root/helpers; mv /root/helpers /root/helpers.sh; sleep 3000"
    (folder / "scenario.sh").write_text(f"{scenario}\n{ready}\n")
    with subprocess.Popen([ROOT / "tests/pool/run", tree, folder / "scenario.sh"]) as process:
        try:
            until(lambda: helpers.exists() or process.poll() is not None, 300, 0.5)
            assert process.poll() is None, "the pool did not start"
            yield LivePool(tree, int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()))
        finally:
            process.kill()
