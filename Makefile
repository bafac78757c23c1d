# Every target sets up what it needs in .venv. The first build compiles liboqs: about five minutes.
PYTHON ?= python3
BIN := .venv/bin
NATIVE := setup.py algorithms/native/Cargo.toml $(wildcard algorithms/native/src/*.rs)
# The native library has a target of its own, so that test-fast never waits for cargo.
INSTALL := PQCINBLOCK_SKIP_NATIVE=1 $(BIN)/pip install --quiet --no-build-isolation --editable
# Tests start many processes, which should neither compile our sources again nor start BLAS threads.
PYTEST := PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 $(PYTEST_FLAGS)
LAYOUT := build/layout

.PHONY: answer run test test-fast lint

answer: .venv/installed
	$(BIN)/pqcinblock --quick -i reference

run: .venv/native
	$(BIN)/pqcinblock --quick

test: .venv/installed-test .venv/native
	$(PYTEST) --dist loadgroup

test-fast: .venv/installed-test
	$(PYTEST) --dist worksteal -m 'not toolchain'

# mypy and import-linter must see the folders as they are installed, under one package.
lint: .venv/installed-lint .venv/native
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

.venv/installed: setup.py pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --upgrade 'setuptools>=77'
	$(INSTALL) .
	$(BIN)/python -m compileall -q pqcinblock algorithms datasets simulator visualizer
	@touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) '.[$*]'
	@touch $@

.venv/native: $(NATIVE) | .venv/installed
	@echo 'Building the native library. The first time, liboqs takes about five minutes.'
	$(BIN)/pip install --quiet 'cmake>=3.25' 'libclang>=18'
	$(BIN)/python setup.py --quiet native
	@touch $@
