# Every target sets up what it needs in .venv. The first build compiles liboqs: about five minutes.
PYTHON ?= python3
BIN := .venv/bin
NATIVE := setup.py pyproject.toml algorithms/native/Cargo.toml $(wildcard algorithms/native/src/*.rs)
# Without isolation the build tools stay in one place, so cargo can reuse what it compiled.
INSTALL := $(BIN)/pip install --quiet --no-build-isolation --editable
LAYOUT := build/layout

.PHONY: run test lint

run: .venv/installed
	$(BIN)/pqcinblock --quick

test: .venv/installed-test
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(PYTEST_FLAGS)

# mypy and import-linter must see the folders as they are installed, under one package.
lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(LAYOUT) && mkdir -p $(LAYOUT) && cp -R pqcinblock $(LAYOUT)/
	cp -R datasets simulator visualizer $(LAYOUT)/pqcinblock/
	mkdir $(LAYOUT)/pqcinblock/algorithms && cp algorithms/*.py $(LAYOUT)/pqcinblock/algorithms/
	cd $(LAYOUT) && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache pqcinblock
	cd $(LAYOUT) && ../../$(BIN)/lint-imports --no-cache --no-logo ../../pyproject.toml
	cd algorithms/native && cargo fmt --check
	$(BIN)/python setup.py --quiet clippy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo 'pqcinblock needs Python 3.11 or later; try make PYTHON=python3.11'; exit 1; }
	$(PYTHON) -m venv .venv

.venv/installed: $(NATIVE) | $(BIN)/pip
	@command -v cargo >/dev/null || { echo 'Install Rust 1.89 or later: https://rustup.rs'; exit 1; }
	@command -v $(firstword $(CC)) >/dev/null || \
		{ echo "Install a C compiler: build-essential (Debian) or Xcode's command line tools"; exit 1; }
	@echo 'Installing into .venv. The first build compiles liboqs and takes about five minutes.'
	$(BIN)/pip install --quiet --upgrade 'setuptools>=77' 'cmake>=3.25' 'libclang>=18'
	$(INSTALL) .
	@touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) '.[$*]'
	@touch $@
