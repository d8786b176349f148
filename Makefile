# Builds Aislinn into $(PREFIX), which is laid out as an installation. Each room has its rules in a rules.mk.
#
#   make              build; then bin/aislinn works
#   make demo         find the bug in an example
#   make check        run all tests; CASE_OPTIONS=--workers=2 adds options to every case
#   make lint         check formatting, types and static analysis
#   make bench        measure against the targets and the baselines; bench-quick leaves out the large sizes
#
# All but the first install the Debian packages that they lack.

BUILD ?= build
PREFIX := $(BUILD)/prefix
GENERATED := $(BUILD)/generated
PYTHON ?= /usr/bin/python3
JOBS ?= $(shell nproc)

CFLAGS ?= -O2 -g
WERROR ?= -Werror
COMMON_FLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra $(WERROR) -Isrc -I$(GENERATED) -MMD -MP
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

# What the rooms add to: the files of the installation, and the C test programs.
PRODUCTS :=
UNIT_TESTS :=

# These run before the packages are there that the rooms' rules ask for, and so build in a second make.
TASKS := demo check lint bench bench-quick clean
SUBMAKE = $(MAKE) --no-print-directory -j$(JOBS)
export AISLINN_PREFIX := $(abspath $(PREFIX))

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all testable unit-tests $(TASKS)

ifneq ($(filter-out $(TASKS),$(or $(MAKECMDGOALS),all)),)
include $(wildcard src/mpi/rules.mk valgrind-tool/rules.mk src/rules.mk src/replay/rules.mk src/loader/rules.mk \
  src/python/rules.mk src/relay/rules.mk tests/*/rules.mk)
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
endif

# Another name, which src/loader asks for, since an RPATH may lead to someone else's libmpi_abi.so.1.
PRODUCTS += $(PREFIX)/lib/libaislinn-mpi.so
$(PREFIX)/lib/libaislinn-mpi.so: $(PREFIX)/lib/libmpi_abi.so.1
	ln -sf $(<F) $@

all: $(PRODUCTS) $(BUILD)/python-compiled

# Python may be unable, or told not, to write its byte code at run time, and every check would then compile it again.
$(BUILD)/python-compiled: $(wildcard python/aislinn/*.py)
	$(PYTHON) -m compileall -q python/aislinn
	@mkdir -p $(@D) && touch $@

# A second installation, whose explorer is built with the sanitizers.
$(BUILD)/sanitized/prefix: $(PRODUCTS) $(BUILD)/sanitized/aislinn-explore
	rm -rf $@
	cp -a $(PREFIX) $@
	cp $(BUILD)/sanitized/aislinn-explore $@/libexec/
	touch $@

testable: all $(UNIT_TESTS) $(BUILD)/sanitized/prefix

unit-tests: $(UNIT_TESTS)
	set -e; for test in $^; do $$test; done

demo:
	@.ci/install-packages build
	@$(SUBMAKE) -s all
	@mkdir -p $(BUILD)/demo
	bin/aislinn-cc -g examples/average.c -o $(BUILD)/demo/average
	bin/aislinn -p 3 --error-exitcode=0 --report-type=html+json --report-dir=$(BUILD)/demo $(BUILD)/demo/average
	@echo; echo "The report is in $(abspath $(BUILD))/demo/report.html"

check:
	@.ci/install-packages build test
	@$(SUBMAKE) -s testable
	@$(SUBMAKE) -s unit-tests
	$(PYTHON) -m pytest -q -n $(JOBS) --case-options='$(CASE_OPTIONS)'

# The cases and benchmarks keep their own layout, in which a marker or a check belongs to a line.
FORMATTED = $(shell find src valgrind-tool tests examples -name '*.[ch]' -not -path 'tests/cases/*')

lint:
	@.ci/install-packages build test lint
	$(PYTHON) -m flake8
	$(PYTHON) -m mypy python src/mpi/bindings/generator bench .ci/tidy.py setup.py
	@echo clang-format; clang-format --dry-run --Werror $(FORMATTED)
	@$(SUBMAKE) -s all
	$(PYTHON) .ci/tidy.py --jobs=$(JOBS) --compiler=$(CC) BUILD=$(BUILD) testable

bench bench-quick:
	@.ci/install-packages build $(if $(filter bench,$@),bench)
	@$(SUBMAKE) -s all
	$(PYTHON) bench/run.py $(if $(filter bench-quick,$@),--quick)

clean:
	rm -rf $(BUILD)
