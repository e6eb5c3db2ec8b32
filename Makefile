# Every cargo command selects the whole workspace, so that dependencies are compiled with one set of features.

export PATH := $(PATH):$(HOME)/.cargo/bin:/snap/bin

UI_PACKAGES := ui/node_modules/.package-lock.json
TEST_PACKAGES := tests/node_modules/.package-lock.json
UI := ui/dist/index.html
RUFF := target/ruff/bin/ruff
MYPY := target/mypy/bin/mypy
EVAL := target/eval/venv/.installed
EVAL_PYTHON := target/eval/venv/bin/python -B
PYTHON_FOLDERS := tests/bench tests/eval tests/live tests/package
BENCHMARKS := replay endurance startup long_thread live_view parallel tables
WITH_CLIPPY := RUSTC_WORKSPACE_WRAPPER='$(CURDIR)/scripts/clippy'

.NOTPARALLEL:
.PHONY: run build package test test-live test-package lint types bench eval setup setup-tests

run: build
	target/release/errand-desktop

build: setup $(UI)
	cargo build --locked --workspace --bins --release

# Writes target/package/errand_VERSION_ARCHITECTURE.deb.
package: build
	scripts/package target/release

test: lint $(EVAL)
	cd ui && npm test
	$(WITH_CLIPPY) cargo test --locked --workspace --no-fail-fast
	$(EVAL_PYTHON) -m unittest discover -s tests/eval/selftest -t tests/eval

# Downloads two model servers and a small model, and takes some minutes.
test-live: setup $(UI)
	tests/live/setup
	cargo build --locked --workspace --bins
	python3 -B tests/live/run.py target/debug/errand

# Installs the package and adds a user, as root, then removes both.
test-package: setup-tests package
	$(if $(filter 0,$(shell id -u)),,sudo) env PYTHONPATH=tests/bench python3 -B tests/package/run.py target/package/*.deb

lint: setup-tests $(TEST_PACKAGES) $(UI) $(RUFF) $(MYPY)
	cargo fmt --all --check
	cd ui && npm run lint && npm run typecheck
	$(RUFF) format --check $(PYTHON_FOLDERS) && $(RUFF) check $(PYTHON_FOLDERS)
	$(MYPY) --config-file tests/eval/mypy.ini
	$(WITH_CLIPPY) cargo build --locked --workspace --bins --tests --examples

# Rewrites ui/src/generated/ from the protocol crate.
types: setup
	UPDATE_EXPECT=1 cargo test --workspace --test scenarios project::types

bench: setup-tests build
	tests/bench/setup
	python3 -B tests/bench/pace.py tools
	python3 -B tests/bench/pace.py agent
	cargo build --locked --workspace --examples --release
	for name in $(BENCHMARKS); do python3 -B tests/bench/$$name.py || exit; done

# Runs the configured model on benchmarks. ARGS are those of tests/eval/run.py.
eval: build $(EVAL)
	$(EVAL_PYTHON) tests/eval/run.py $(ARGS)

setup:
	@scripts/setup run

setup-tests:
	@scripts/setup test

$(UI): $(UI_PACKAGES) $(shell find ui/src) $(wildcard ui/*.html ui/*.json ui/*.ts)
	cd ui && npm run build

$(RUFF):
	python3 -m venv target/ruff && target/ruff/bin/pip install --quiet ruff==0.17.8

$(MYPY):
	python3 -m venv target/mypy && target/mypy/bin/pip install --quiet mypy==2.5.0

$(EVAL): tests/eval/requirements.txt
	python3 -m venv $(@D) && $(@D)/bin/pip install --quiet --no-deps -r $< && touch $@

$(UI_PACKAGES) $(TEST_PACKAGES): %/node_modules/.package-lock.json: %/package-lock.json
	@echo "Installing the npm packages of $*/."
	cd $* && npm ci --include=dev --no-audit --no-fund
