# Everything is installed into .venv. Choose the interpreter with `make PYTHON=...`.
PYTHON ?= $(firstword $(foreach name,python3 python3.12 python3.11,$(shell \
	$(name) -c 'import sys; sys.version_info[:2] in [(3, 11), (3, 12)] and print(sys.executable)' \
	2>/dev/null)))
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --quiet --disable-pip-version-check

# A script asks to be checked with `// @ts-check` on its first line.
WEB_TESTS = $(wildcard tests/web/*.test.js)
CHECKED_SCRIPTS = $(shell grep -rlx --include='*.js' '// @ts-check' cantosteno/web) $(wildcard tests/web/*.js)

.PHONY: demo test test-neural test-web coverage lint lint-web format-web model pin

demo: .venv/runtime
	$(BIN)/cantosteno demo $(ARGS)

# The tests start hundreds of processes, and much of their time is spent waiting for those.
test: .venv/dev
	$(BIN)/python -m compileall -q cantosteno
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

test-neural: .venv/train
	$(BIN)/pytest -m neural $(ARGS)

test-web:
	node --test $(WEB_TESTS)

coverage: .venv/dev
	$(BIN)/coverage erase
	-$(BIN)/coverage run -m pytest -n 3 --dist worksteal $(ARGS)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report

lint: .venv/train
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
model: .venv/train build/kenlm/bin/build_binary
	MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=2000000000 \
	$(BIN)/cantosteno train cantonese $(or $(DATA),$(error Give the training data: make model DATA=FOLDER)) \
		--output cantosteno/assets/cantonese --build-binary build/kenlm/bin/build_binary $(ARGS)

pin: .venv/dev
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --universal --python-version 3.11 \
		pyproject.toml -o requirements/runtime.txt $(ARGS)
	$(BIN)/uv pip compile --quiet --no-header --no-annotate --universal --python-version 3.11 \
		--group dev -c requirements/runtime.txt -o requirements/dev.txt $(ARGS)

.venv/runtime: pyproject.toml requirements/runtime.txt
	$(call require,$(or $(PYTHON),false) -c 'import sys; assert (3$(,) 11) <= sys.version_info < (3$(,) 13)',Python 3.11 or 3.12)
	$(call require,$(PYTHON) -c 'import ensurepip',Python's venv module (python3-venv on Debian))
	$(call require,$(PYTHON) -c 'import sysconfig; open(sysconfig.get_path("include") + "/Python.h")',Python's headers (python3-dev on Debian))
	$(call require,$(CXX) --version,a C++ compiler (g++ on Debian))
	@echo "Installing into .venv. Compiling KenLM takes a minute or two."
	$(PYTHON) -m venv .venv
	$(INSTALL) -r requirements/runtime.txt
	$(INSTALL) --no-deps --editable .
	@touch $@

.venv/dev: requirements/dev.txt .venv/runtime
	$(INSTALL) -r $<
	@touch $@

.venv/train: requirements/train.txt .venv/dev
	$(INSTALL) --no-compile -r $< -c requirements/runtime.txt
	@touch $@

node_modules/.package-lock.json: package-lock.json
	$(call require,npm --version,Node.js 18 or later and npm to check the pages (npm on Debian))
	npm ci --ignore-scripts --no-audit --no-fund --loglevel=error

build/kenlm/bin/build_binary: | .venv/runtime
	$(BIN)/python -m pip download --quiet --no-deps --no-binary kenlm -c requirements/runtime.txt -d build kenlm
	mkdir -p build/kenlm
	tar -xf build/kenlm-*.tar.gz --strip-components 1 -C build/kenlm
	cd build/kenlm && bash compile_query_only.sh

, := ,
require = $(if $(shell $(1) >/dev/null 2>&1 && echo yes),,$(error cantosteno needs $(2)))
