PYTHON ?= python3
# Set this to a Python 3.10 to test the lowest supported version too.
OLDEST_PYTHON ?= $(PYTHON)
BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: demo test test-long lint test-hosts test-engines bench frontend datasets pictures browser

demo: .venv/demo.done
	$(BIN)/jupyter lab --LabApp.default_url=/lab/tree/examples/quickstart.ipynb \
		$(if $(filter 0,$(shell id -u)),--allow-root)

# Kept in order, the browser tests share one browser and one server for each worker.
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder \
	--ignore tests/hosts --ignore tests/engines

test: lint browser
	npm test
	$(PYTEST) -m "not long"

test-long: browser node_modules/.done .venv/grader.done
	$(PYTEST) -m long

lint: .venv/dev.done node_modules/.done
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m scripts.make_protocol --check
	npm run check
	npm run build -- --check

# Needs firefox, geckodriver, WebKitWebDriver, xvfb-run and quarto on the PATH; see .ci/run.
test-hosts: .venv/hosts.done .venv-oldest/done node_modules/.done browser
	.venv-oldest/bin/pytest tests/core tests/widgets roc_widget
	.venv-oldest/bin/pytest tests/engines/test_frames.py -k "polars or duckdb"
	xvfb-run --auto-servernum $(BIN)/pytest tests/hosts

# Spark needs Java 17 or later.
test-engines: .venv/dev.done .venv/engines.done
	$(BIN)/pytest tests/engines

bench: .venv/bench.done browser
	$(BIN)/python -m benchmarks.peers
	$(BIN)/python -m benchmarks.paths
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.drag
	$(BIN)/python -m benchmarks.reruns
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.limits
	$(BIN)/python -m benchmarks.few_labels
	$(BIN)/python -m benchmarks.batches
	$(BIN)/python -m benchmarks.detectors

frontend: .venv/dev.done node_modules/.done
	$(BIN)/python -m scripts.make_protocol
	npm run build

datasets: .venv/datasets.done
	$(BIN)/python scripts/make_datasets.py

pictures: browser
	$(BIN)/python -m scripts.make_pictures

browser: .venv/dev.done
	command -v chromium || $(BIN)/playwright install chromium

.venv/demo.done: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10) and "This needs Python 3.10 or later. Install one, and name it as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1"
	$(BIN)/pip install --quiet --editable ".[demo]"
	touch $@

.venv/grader.done: .venv/demo.done
	$(BIN)/pip install --quiet --upgrade --no-deps --target .venv/grader --group grader
	touch $@

.venv/%.done: .venv/demo.done
	$(BIN)/pip install --quiet --group $*
	touch $@

.venv-oldest/done: pyproject.toml
	$(OLDEST_PYTHON) -m venv --clear .venv-oldest
	.venv-oldest/bin/pip install --quiet "pip>=25.1"
	.venv-oldest/bin/pip install --quiet --editable . --group oldest
	touch $@

node_modules/.done: package-lock.json
	npm ci
	touch $@
