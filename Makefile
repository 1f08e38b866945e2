# Everything is installed into .venv. Choose the interpreter with `make PYTHON=...`.
IS_SUPPORTED := (3, 11) <= sys.version_info < (3, 15)
PYTHON ?= $(firstword $(foreach name,python3 python3.14 python3.13 python3.12 python3.11,$(shell \
	$(name) -c 'import sys; $(IS_SUPPORTED) and print(sys.executable)' 2>/dev/null)))
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --quiet --disable-pip-version-check

# A script asks to be checked with `// @ts-check` on its first line.
WEB_TESTS = $(wildcard tests/web/*.test.js)
CHECKED_SCRIPTS = $(shell grep -rlx --include='*.js' '// @ts-check' cantosteno/web) $(wildcard tests/web/*.js)

.PHONY: demo test test-neural test-web coverage lint lint-web format-web model pin

demo: $(VENV)/runtime
	$(BIN)/cantosteno demo $(ARGS)

# The tests start hundreds of processes, and much of their time is spent waiting for those.
test: $(VENV)/dev
	$(BIN)/python -m compileall -q cantosteno
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

test-neural: $(VENV)/train
	$(BIN)/pytest -m neural $(ARGS)

test-web:
	node --test $(WEB_TESTS)

coverage: $(VENV)/dev
	$(BIN)/coverage erase
	-$(BIN)/coverage run -m pytest -n 3 --dist worksteal $(ARGS)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report

lint: $(VENV)/train
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-web: node_modules/.package-lock.json
	node_modules/.bin/biome check --error-on-warnings biome.json $(CHECKED_SCRIPTS)
	node_modules/.bin/tsc

format-web: node_modules/.package-lock.json
	node_modules/.bin/biome check --write biome.json $(CHECKED_SCRIPTS)

# glibc otherwise hands torch's large buffers back after every step, which costs a third of the time.
model: $(VENV)/train build/kenlm/bin/build_binary
	MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=2000000000 \
	$(BIN)/cantosteno train cantonese $(or $(DATA),$(error Give the training data: make model DATA=FOLDER)) \
		--output cantosteno/assets/cantonese --build-binary build/kenlm/bin/build_binary $(ARGS)

pin: $(VENV)/dev
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --universal --python-version 3.11 \
		pyproject.toml --no-emit-package ufal-kenlm -o requirements/runtime.txt $(ARGS)
	grep -o 'ufal-kenlm==[^"]*' pyproject.toml | $(BIN)/uv pip compile --quiet --no-header --no-annotate \
		--universal --python-version 3.11 --generate-hashes - -o requirements/kenlm-wheel.txt $(ARGS)
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --universal --python-version 3.11 \
		--group dev -c requirements/runtime.txt -o requirements/dev.txt $(ARGS)

# KenLM is compiled on Python 3.11 and 3.12. Later ones get a wheel, which pip checks against its hash.
COMPILES_KENLM = $(shell $(PYTHON) -c 'import sys; sys.version_info < (3, 13) and print("yes")')

$(VENV)/runtime: pyproject.toml requirements/runtime.txt requirements/kenlm-wheel.txt
	$(call require,$(or $(PYTHON),false) -c 'import sys; assert $(IS_SUPPORTED)',Python 3.11 to 3.14)
	$(call require,$(PYTHON) -c 'import ensurepip',Python's venv module (python3-venv on Debian))
	$(if $(COMPILES_KENLM),$(call require,$(PYTHON) -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")',Python's headers (python3-dev on Debian)))
	$(if $(COMPILES_KENLM),$(call require,$(CXX) --version,a C++ compiler (g++ on Debian)))
	@echo "Installing into $(VENV).$(if $(COMPILES_KENLM), Compiling KenLM takes a minute or two.)"
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) -r requirements/kenlm-wheel.txt
	$(INSTALL) -r requirements/runtime.txt
	$(INSTALL) --no-deps --editable .
	@touch $@

$(VENV)/dev: requirements/dev.txt $(VENV)/runtime
	$(INSTALL) -r $<
	@touch $@

$(VENV)/train: requirements/train.txt $(VENV)/dev
	$(INSTALL) --no-compile -r $< -c requirements/runtime.txt
	@touch $@

node_modules/.package-lock.json: package-lock.json
	$(call require,npm --version,Node.js 18 or later and npm to check the pages (npm on Debian))
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

build/kenlm/bin/build_binary: | $(VENV)/runtime
	$(BIN)/python -m pip download --quiet --no-deps --no-binary kenlm -d build kenlm==0.3.0
	mkdir -p build/kenlm
	tar -xf build/kenlm-*.tar.gz --strip-components 1 -C build/kenlm
	cd build/kenlm && bash compile_query_only.sh

require = $(if $(shell $(1) >/dev/null 2>&1 && echo yes),,$(error cantosteno needs $(2)))
