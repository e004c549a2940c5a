# Needs Python 3.11 to 3.15. Each target sets up .venv by itself.
PYTHON ?= python3
PYTHONS := 3.11 3.12 3.13 3.14 3.15
NEWEST := $(lastword $(PYTHONS))
BIN := .venv/bin

.PHONY: demo test test-newest test-all oldest lint wheel docs examples bench models study catalogues

demo: .venv/has-package
	$(BIN)/impar-sim match sheet simple duck shed_high --games 4M --seed 1 --statistics --out build/demo --force
	$(BIN)/impar-sim report build/demo

# The tests start hundreds of processes, which would each parse the package anew where Python may not write bytecode.
pytest = $(1)/python -m compileall -q impar_sim && $(1)/pytest -n auto --maxprocesses 4 --dist worksteal

test: .venv/has-dev
	$(call pytest,$(BIN)) -m "not slow"

# The tests of what differs from one Python to the next: the compiler's, the fingerprints' and the README's.
BY_PYTHON := tests/compiler \
	tests/strategies/test_fingerprints.py "tests/project/test_docs.py::test_examples[README.md]"
test-newest: build/pythons/$(NEWEST)/has-pytest
	$(call pytest,$(<D)/bin) -m "not slow" $(BY_PYTHON)

# Every test on every Python. `make test-all PYTHONS=3.13` takes one.
test-all: $(PYTHONS:%=test-all-on-%)
test-all-on-%: build/pythons/%/has-dev
	$(call pytest,$(<D)/bin)

# A quick part of the tests, on the oldest version that pyproject.toml allows of each package that it names.
QUICK := tests/native/test_abi.py tests/releases/test_stored_files.py tests/experiments/test_models.py tests/project/test_libraries.py tests/running/test_cluster.py
oldest: build/oldest.txt
	$(PYTHON) -m venv build/oldest
	build/oldest/bin/pip install --quiet --no-compile --constraint $< hatchling editables
	build/oldest/bin/pip install --quiet --no-compile --constraint $< --no-build-isolation \
		--editable '.[dask,data,rl,tune,web]' hypothesis pytest pytest-xdist scikit-learn
	build/oldest/bin/pytest -n auto --maxprocesses 4 $(QUICK)

build/oldest.txt: pyproject.toml Makefile
	mkdir -p build
	grep -oE '"[[:alnum:]._-]+(\[[^]]+\])?>=[0-9.]+' $< | sed -E 's/"|\[.*\]//g; s/>=/==/' >$@

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel: .venv/has-dev
	.ci/check-wheel $(abspath $(BIN))/python

# The manual as a site that works offline. Open build/docs/index.html.
docs: .venv/has-dev
	rm -rf build/docs
	$(BIN)/python tools/build_docs.py build/docs

# Runs the examples of each page that shows their output, and writes what they print and draw into it.
SHOWN = $(notdir $(shell grep -l '^```output' README.md docs/*.md))
examples: .venv/has-dev
	REWRITE_EXAMPLES=1 $(BIN)/pytest $(SHOWN:%="tests/project/test_docs.py::test_examples[%]")

# Brings each language's catalogue up to date with the code. `make catalogues NEW=es` also starts one.
LOCALES := impar_sim/reporting/locales
MESSAGES := build/messages.pot
catalogues: .venv/has-package
	mkdir -p build
	$(BIN)/pybabel -q extract --mapping-file $(LOCALES)/babel.cfg --project impar-sim --add-location file \
		--no-default-keywords --keywords "say translatable say_count:1,2 sayCount:1,2" \
		--add-comments Translators: --strip-comment-tags --output-file $(MESSAGES) impar_sim reports
	for code in $(NEW); do test -f $(LOCALES)/$$code.po || \
		$(BIN)/pybabel init --locale $$code --input-file $(MESSAGES) --output-file $(LOCALES)/$$code.po || exit 1; done
	for file in $(LOCALES)/*.po; do \
		$(BIN)/pybabel update --locale $$(basename $$file .po) --input-file $(MESSAGES) --output-file $$file \
			--width 120 --ignore-obsolete --ignore-pot-creation-date || exit 1; done

bench: .venv/has-bench
	$(BIN)/python benchmarks/speed.py $(PARTS)

# Over an hour on two slow cores. It goes on if it is stopped.
models: .venv/has-package
	$(BIN)/python tools/train_models.py build/models

# About two hours on two cores. It plays into build/, so that an interrupted study resumes
# and the committed one stays whole meanwhile.
study: .venv/has-dev
	$(BIN)/impar-sim run reports/study.toml --out build/study --force
	$(BIN)/python reports/habits.py build/study/habits.json
	$(BIN)/python reports/head_starts.py build/study/head_starts.json
	$(BIN)/python reports/publish.py build/study

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit("%d.%d" % sys.version_info[:2] not in "$(PYTHONS)".split() and "one of Python $(PYTHONS) is needed: make PYTHON=python$(NEWEST)")'
	$(PYTHON) -m venv .venv

.venv/has-package: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --editable .
	touch $@

.venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@

.PRECIOUS: build/pythons/%/bin/pip build/pythons/%/has-dev
build/pythons/%/bin/pip:
	python=$$(.ci/find-python $*) && "$$python" -m venv build/pythons/$*

build/pythons/%/has-pytest: pyproject.toml | build/pythons/%/bin/pip
	$(@D)/bin/pip install --quiet --editable . hypothesis pytest pytest-xdist
	touch $@

build/pythons/%/has-dev: pyproject.toml | build/pythons/%/bin/pip
	$(@D)/bin/pip install --quiet --editable '.[dev]'
	touch $@
