PYTHON ?= python3
BIN := .venv/bin
# The folder that holds corpus/ and score.py. docs/training.md describes it.
SHARED ?= ../shared

.PHONY: demo test test-quick lint accuracy benchmark models

demo: .venv/installed
	$(BIN)/scrapy crawl seeds -O lists.jsonl

test: .venv/installed-test
	$(BIN)/pytest -n auto

# For daily work: all but the slow tests and those that start a process.
test-quick: .venv/installed-test
	$(BIN)/pytest -n auto --quick

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

accuracy: .venv/installed
	$(BIN)/python -m benchmarks.accuracy --shared $(SHARED)
	$(BIN)/python -m benchmarks.fields --shared $(SHARED)

# Each prints ratios that it measured side by side. They need two idle cores, and rendering needs Chromium.
benchmark: .venv/installed-benchmark
	$(BIN)/python -m benchmarks.extraction --shared $(SHARED)
	$(BIN)/python -m benchmarks.mixed_warc --shared $(SHARED)
	$(BIN)/python -m benchmarks.gate --shared $(SHARED)
	$(BIN)/python -m benchmarks.crawl_speed --shared $(SHARED)
	$(BIN)/python -m benchmarks.rendering --shared $(SHARED)
	$(BIN)/python -m benchmarks.crawl_memory --shared $(SHARED)
	$(BIN)/python -m benchmarks.cores --shared $(SHARED)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@

# docs/training.md says how to get NLTK's data. Each step reads what the steps before it wrote.
NLTK_DATA ?= $(HOME)/nltk_data
CORPUS = $(SHARED)/corpus
# The labelled pages, each file of them under this flag.
pages = $(foreach set,lists wild sites articles posts languages,$(1) $(CORPUS)/$(set).jsonl --pages $(CORPUS)/$(set))

models: .venv/installed-models
	$(BIN)/python -m topkcrawler.training.shipped --nltk-data $(NLTK_DATA) --output models
	$(BIN)/topkcrawler train titles --labels $(CORPUS)/titles.jsonl $(call pages,--lists) --output models
	$(BIN)/topkcrawler train ranker --from-scratch $(call pages,--labels) --titles $(CORPUS)/titles.jsonl --output models
