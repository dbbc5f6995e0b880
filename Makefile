PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint wheel-test oldest-test benchmark compiled

demo: .venv/installed
	$(BIN)/checker demo

test: compiled
	$(BIN)/pytest -n auto

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel-test: .venv/installed
	PYTHON=$(BIN)/python sh .ci/try-wheel

oldest-test: .venv/installed
	PYTHON=$(BIN)/python sh .ci/try-oldest

benchmark: compiled
	$(BIN)/python -m benchmarks.grading

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

# pip compiles what it installs, but not an editable checkout, and Python may be told not to.
compiled: .venv/installed
	$(BIN)/python -m compileall -q checker exercises reference
