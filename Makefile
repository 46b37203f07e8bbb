PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: judge serve test test-long test-quick lint bench clean

# Through the environment, so that a name with spaces or quotes stays one word.
export PROBLEM SOURCE CONTEST

judge: $(VENV)/.judge
ifdef SOURCE
	@test -n "$$PROBLEM" || { echo 'Name the problem too: make judge PROBLEM=deathstar SOURCE=mine.cpp' >&2; exit 2; }
	@$(BIN)/judge run "$$PROBLEM" "$$SOURCE"
else
	@$(BIN)/judge verify $${PROBLEM:+"$$PROBLEM"}
endif

serve: $(VENV)/.judge
	@exec $(BIN)/judge serve $${CONTEST:+"$$CONTEST"}

test: $(VENV)/.test
	$(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder -rs -m "not long"

test-long: $(VENV)/.test
	$(BIN)/pytest -q -n 3 -rs -m long

test-quick: $(VENV)/.test
	$(BIN)/pytest -q -n 3 --dist loadfile --no-loadscope-reorder -m "not slow"

lint: $(VENV)/.test $(VENV)/.lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy judge checkers benchmarks
	find problems -name '*.py' | xargs -n 1 $(BIN)/mypy --no-error-summary --cache-dir .mypy_cache/problems
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.judge
	$(BIN)/python -m benchmarks.speed --peers $(VENV)/peers $(ROWS)

clean:
	rm -rf $(VENV)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
	  { echo 'judge needs Python 3.11 or later. Install it, or name it: make PYTHON=python3.12' >&2; exit 2; }
	@$(PYTHON) -m venv $(VENV) >/dev/null || { rm -rf $(VENV); \
	  echo 'Python cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv' >&2; exit 2; }

$(VENV)/.judge: pyproject.toml | $(BIN)/pip
	@echo 'Installing judge into $(VENV)' >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable . && touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	@echo 'Installing the $* tools into $(VENV)' >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*,cluster,pdf]' && touch $@ $(VENV)/.judge
