# Every cargo command selects the whole workspace, so that dependencies are compiled with one set of features.

export PATH := $(PATH):$(HOME)/.cargo/bin:/snap/bin

UI_PACKAGES := ui/node_modules/.package-lock.json
TEST_PACKAGES := tests/node_modules/.package-lock.json
UI := ui/dist/index.html
RUFF := target/ruff/bin/ruff
WITH_CLIPPY := RUSTC_WORKSPACE_WRAPPER='$(CURDIR)/scripts/clippy'

.NOTPARALLEL:
.PHONY: run build test test-live lint types bench setup setup-tests

run: build
	target/release/errand-desktop

build: setup $(UI)
	cargo build --locked --workspace --bins --release

test: lint
	cd ui && npm test
	$(WITH_CLIPPY) cargo test --locked --workspace --no-fail-fast

# Downloads two model servers and a small model, and takes some minutes.
test-live: setup $(UI)
	tests/live/setup
	cargo build --locked --workspace --bins
	python3 -B tests/live/run.py target/debug/errand

lint: setup-tests $(TEST_PACKAGES) $(UI) $(RUFF)
	cargo fmt --all --check
	cd ui && npm run lint && npm run typecheck
	$(RUFF) format --check tests/bench tests/live && $(RUFF) check tests/bench tests/live
	$(WITH_CLIPPY) cargo build --locked --workspace --all-targets

# Rewrites ui/src/generated/ from the protocol crate.
types: setup
	UPDATE_EXPECT=1 cargo test --workspace --test scenarios project::types

bench: setup-tests build
	tests/bench/setup
	python3 -B tests/bench/pace.py tools
	python3 -B tests/bench/pace.py agent
	python3 -B tests/bench/endurance.py
	python3 -B tests/bench/tables.py

setup:
	@scripts/setup run

setup-tests:
	@scripts/setup test

$(UI): $(UI_PACKAGES) $(shell find ui/src) $(wildcard ui/*.html ui/*.json ui/*.ts)
	cd ui && npm run build

$(RUFF):
	python3 -m venv target/ruff && target/ruff/bin/pip install --quiet ruff==0.17.8

$(UI_PACKAGES) $(TEST_PACKAGES): %/node_modules/.package-lock.json: %/package-lock.json
	@echo "Installing the npm packages of $*/."
	cd $* && npm ci --include=dev --no-audit --no-fund
