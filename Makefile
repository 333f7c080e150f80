# Needs only make and some Python 3. uv is fetched into .tools/ unless it is on the PATH.
PYTHON ?= python3
UV ?= $(or $(shell command -v uv),.tools/uv/bin/uv)
BIN := .venv/bin

export RASA_TELEMETRY_ENABLED := false

.PHONY: install run test lint stories dialogues pytest bench

install: .venv/.installed

# ARGS are options of `negkb serve`: make run ARGS="--store my-store --port 8000"
run: install
	$(BIN)/negkb serve $(ARGS)

test: lint stories dialogues pytest

lint: install .tools/packages
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: install
	$(BIN)/python -m benchmarks $(ARGS)

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --locked --all-extras --inexact
	touch $@

.tools/uv/bin/uv:
	$(PYTHON) -m venv .tools/uv
	.tools/uv/bin/python -m pip install --quiet uv

# mypy finds packages by their folders' names, which for these differ from their import names.
.tools/packages:
	mkdir -p $@
	ln -s ../../actions $@/negkb_actions
	ln -s ../../bot $@/negkb_bot
