PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable
BENCHMARK := cd benchmarks && "$(CURDIR)/$(BIN)/python" -m

.PHONY: run test lint conformance benchmark speed

run: .venv/core  ## The main job: the core operators, on the C++ plugin against NumPy
	@$(BIN)/opconform run --backend cpp --against numpy --tag core

TIERS ?= tests/unit tests/integration

test: .venv/ready  ## TIERS=tests adds tests/conformance
	$(BIN)/pytest -n auto --dist worksteal $(TIERS)

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

conformance: .venv/ready  ## The whole catalogue on the four libraries, and the two pages in reports/
	$(BENCHMARK) conformance ../reports $(OPTIONS)
	$(BENCHMARK) bugs.page ../reports/bugs.md

benchmark: .venv/ready  ## How many planted faults a default run catches, and whether right kernels pass
	$(BENCHMARK) detection.score faults
	$(BENCHMARK) detection.score controls --budget quick --dtype float,int8,uint64,bool

speed: .venv/ready  ## The product beside its peers
	$(BENCHMARK) speed

# The main job needs none of the frameworks, which take gigabytes.
.venv/core: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/ready: .venv/core
	$(INSTALL) '.[dev]'
	touch $@
