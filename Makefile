PYTHON ?= python3
BIN := .venv/bin
LANGUAGES := en zh ru

.PHONY: install demo test lint wheel docs

install: $(BIN)/.installed

$(BIN)/.installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: $(BIN)/.installed
	mkdir -p build/demo
	$(BIN)/textfeat vectorize corpora/zh.csv --lang zh --ngram 1-2 -o build/demo/features.npz
	$(BIN)/textfeat classify build/demo/features.npz --model lr
	for language in $(LANGUAGES); do \
	  $(BIN)/textfeat classify corpora/$$language.csv --save build/demo/$$language.model && \
	  $(BIN)/textfeat predict build/demo/$$language.model corpora/$${language}_unsigned.csv || exit; \
	done

test: $(BIN)/.installed
	$(BIN)/python -m pytest

lint: $(BIN)/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	@# mypy does not follow setuptools' package-dir, so it gets the tree as it is installed.
	rm -rf build/typed && mkdir -p build/typed
	cp -R textfeat build/typed/ && cp -R cli corpora build/typed/textfeat/
	cd build/typed && ../../$(BIN)/mypy --config-file ../../pyproject.toml --cache-dir ../../.mypy_cache textfeat

wheel:
	PYTHON=$(PYTHON) .ci/wheel

docs: $(BIN)/.installed
	$(BIN)/python docs/make_cli.py
