import os
import time

import pytest
from hypothesis import settings

from support import Live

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
