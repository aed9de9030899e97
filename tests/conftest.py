import functools
import os
import time
from pathlib import Path

import pytest
from hypothesis import settings

from support import ROOT, Live, need, need_root, succeed

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")

# The recordings are in UTC, and the programs that tests start inherit this.
os.environ["TZ"] = "UTC"
time.tzset()


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="rewrite the golden scrape")


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "log").mkdir()
    return tmp_path / "log"


@pytest.fixture
def live(logs, tmp_path):
    service = Live(logs, tmp_path / "state")
    yield service
    service.kill()


@pytest.fixture(scope="session")
def trees(tmp_path_factory):
    """Gives the Debian tree with a suite's HTCondor: trixie has 23.9, and forky 25.14. One pool at a time runs in it."""
    need_root()
    need("debootstrap")
    folder = Path(os.environ.get("POOL_TREES") or tmp_path_factory.mktemp("pool"))

    @functools.cache
    def tree(suite):
        succeed(ROOT / "tests" / "pool" / "run", folder / suite, os.devnull, env=os.environ | {"SUITE": suite})
        return folder / suite

    return tree
