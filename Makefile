# Builds Aislinn into $(PREFIX), which is laid out as an installation. Each room has its rules in a rules.mk.

BUILD ?= build
PREFIX := $(BUILD)/prefix
GENERATED := $(BUILD)/generated
PYTHON ?= /usr/bin/python3

CFLAGS ?= -O2 -g
COMMON_FLAGS := -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror -Isrc -I$(GENERATED) -MMD -MP
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all

# What the rooms add to: the files of the installation, and the C test programs.
PRODUCTS :=
UNIT_TESTS :=

.DEFAULT_GOAL := all
include $(wildcard src/mpi/rules.mk valgrind-tool/rules.mk src/rules.mk src/replay/rules.mk tests/*/rules.mk)

.PHONY: all clean
all: $(PRODUCTS)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
