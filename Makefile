ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
TYPESCRIPT := protocol/typescript

.PHONY: demo test test-agents test-windows test-model check schema bench soak fuzz

demo: .venv/.demo  ## Run a failing test suite through the daemon
	@$(BIN)/python examples/run_demo.py

test: export PYTHONUTF8 = 1
test: .venv/.dev  ## Run the tests; those that need an absent editor are skipped, and say so
	$(BIN)/pytest -n 2 --dist loadfile

test-agents: .venv/.dev  ## Run the real coding agents against a scripted model; Linux only
	$(BIN)/python -m tests.agents.fetch
	TOOLGIST_TEST_AGENTS=1 $(BIN)/pytest -n 2 tests/agents/test_real_*.py

test-windows:  ## Test the daemon and the file, search and code tools under Wine
	.ci/test-windows

test-model: .venv/.dev  ## Try the formats on a small real model; needs llama-server on PATH
	$(BIN)/pip install --quiet -e '.[model]'
	$(BIN)/pytest tests/model/real_server.py

check: .venv/.dev  ## Lint, and check types and import directions
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --exclude posix.py server
	$(BIN)/lint-imports

schema: $(TYPESCRIPT)/node_modules | .venv/.dev  ## Write the protocol's JSON Schema and TypeScript types
	$(BIN)/python -m toolgist_protocol.schema > protocol/schema.json
	npm --prefix $(TYPESCRIPT) run --silent types

bench: .venv/.dev  ## Measure speed and memory, as ratios; needs 10 GB of free disk
	$(BIN)/python -m tests.benchmarks

soak: .venv/.dev  ## 200 kills, and 21,000 calls
	TOOLGIST_KILLS=200 $(BIN)/pytest tests/store/test_crashes.py
	$(BIN)/python -m tests.benchmarks.soak

fuzz: .venv/.dev  ## Fuzz each parser for a minute, with atheris
	$(BIN)/pip install --quiet -e '.[fuzz]'
	$(BIN)/python -m tests.fuzz

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "toolgist needs Python 3.11 or later: set PYTHON=")'
	$(PYTHON) -m venv .venv

$(TYPESCRIPT)/node_modules: $(TYPESCRIPT)/package.json
	cd $(TYPESCRIPT) && npm install --no-audit --no-fund
	@touch $@

.venv/.demo: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --disable-pip-version-check -e . 'pytest>=9,<10'
	@touch $@

.venv/.dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/pip install --quiet --disable-pip-version-check -e '.[dev,mcp,tokens]'
	@touch $@ .venv/.demo
