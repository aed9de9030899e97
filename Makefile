PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test test-all lint generate bench bench-fleet

demo: .venv/runtime
	$(BIN)/htcondor-exporter demo

test: .venv/dev
	$(BIN)/pytest -m 'not slow'

test-all: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

generate: .venv/dev
	$(BIN)/python -m tools.generate

bench: .venv/dev
	$(BIN)/python -m bench.speed

bench-fleet: .venv/dev
	$(BIN)/python -m bench.fleet

.venv/runtime: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	touch $@

.venv/dev: .venv/runtime
	$(INSTALL) --editable '.[dev]'
	touch $@
