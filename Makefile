PYTHON ?= python3
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --disable-pip-version-check
PROJECTS := pyproject.toml clients/python/pyproject.toml
WORKERS ?= 2

.PHONY: install demo test lint chaos bench constraints
.NOTPARALLEL:

install: .venv/.dev

demo: .venv/.local
	$(BIN)/matchwire demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadgroup --no-loadscope-reorder $(ARGS)

chaos: .venv/.dev
	$(BIN)/pytest -m chaos --timeout 7200 --capture no $(ARGS)

# ARGS names the benchmarks to run, or is --quick to see only that they work.
bench: .venv/.dev
	$(BIN)/python -m benchmarks $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Keeps the pins that still fit; ARGS=--upgrade moves them all.
constraints: | $(BIN)/pip
	$(PIP_INSTALL) --quiet --constraint constraints.txt uv
	$(BIN)/uv pip compile $(PROJECTS) --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file constraints.txt $(ARGS)

# pip comes last into a new environment, so a half-made one is made again.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Matchwire needs Python 3.11 or later; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.local: $(PROJECTS) constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --constraint constraints.txt --editable '.[local]' --editable clients/python
	@touch $@

.venv/.dev: $(PROJECTS) constraints.txt | $(BIN)/pip
	$(PIP_INSTALL) --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --constraint constraints.txt \
		--editable '.[local,dev]' --editable clients/python
	@touch $@ .venv/.local
