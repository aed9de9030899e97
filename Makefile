PYTHON ?= python3
DIST ?= dist
REVISION ?= 1
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
COMPILE := $(BIN)/python -m compileall -q exporter
LANES := lane-trixie lane-forky lane-installs lane-alerts lane-rest

.PHONY: $(LANES) demo test test-all lint generate bench bench-accuracy bench-commands bench-fleet bench-pages packages test-systemd

demo: .venv/runtime
	$(BIN)/htcondor-exporter demo

# Many tests start the program, which must not compile itself each time. Many wait, hence more workers than cores.
test: .venv/dev
	$(COMPILE)
	$(BIN)/pytest -m 'not slow' --numprocesses 4 --dist loadfile

test-all: .venv/dev
	$(COMPILE)
	$(MAKE) --no-print-directory --keep-going --output-sync --jobs $(LANES)

# See tests/lanes.py. The lanes that only compute give way to the pools, which keep time.
lane-installs lane-alerts lane-rest: NICE := nice
$(LANES):
	$(NICE) $(BIN)/pytest -p lanes --lane $(@:lane-%=%) --durations 5

# Boots Debian in qemu, which takes minutes, so test-all leaves it out.
test-systemd: .venv/dev
	nice $(BIN)/pytest tests/under_systemd.py

packages:
	$(PYTHON) packaging/build.py --revision '$(REVISION)' '$(DIST)'

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

generate: .venv/dev
	$(BIN)/python -m tools.gather
	$(BIN)/python -m tools.generate

bench: .venv/dev
	$(BIN)/python -m bench.speed

bench-accuracy: .venv/dev
	$(BIN)/python -m bench.accuracy

bench-commands: .venv/dev
	$(BIN)/python -m bench.commands

bench-fleet: .venv/dev
	$(BIN)/python -m bench.fleet

bench-pages: .venv/dev
	$(BIN)/python -m bench.pages

.venv/runtime: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/dev: .venv/runtime
	$(INSTALL) --editable '.[dev]'
	touch $@
