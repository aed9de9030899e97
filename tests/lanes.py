"""Splits the tests into lanes that `make test-all` runs side by side: pytest -p lanes --lane NAME.

Live pools mostly wait. Each lane is a process with its own temporary folder, and so with its own pool trees.
"""

LANES = ("trixie", "forky", "installs", "alerts", "rest")


def lane_of(item):
    if "trees" in item.fixturenames:
        return "trixie" if "trixie" in item.nodeid else "forky"
    if item.path.name.startswith("test_alert"):
        return "alerts"
    return "installs" if item.path.name in ("test_deploy.py", "test_packages.py") else "rest"


def pytest_addoption(parser):
    parser.addoption("--lane", choices=LANES, required=True)


def pytest_collection_modifyitems(config, items):
    lane = config.getoption("--lane")
    config.hook.pytest_deselected(items=[item for item in items if lane_of(item) != lane])
    items[:] = [item for item in items if lane_of(item) == lane]
