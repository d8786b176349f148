# The two programs with which compare.py drives the explorer.

testable: oracle
.PHONY: oracle
oracle: all $(BUILD)/oracle/batch $(BUILD)/oracle/perform

$(BUILD)/oracle/batch: tests/oracle/batch.c $(EXPLORER_PARTS)
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $< $(EXPLORER_PARTS) $(EXPLORER_LIBRARIES) -o $@

PERFORM_OBJECTS := $(patsubst tests/%.c,$(BUILD)/%.o,$(wildcard tests/oracle/perform*.c))

$(PERFORM_OBJECTS): $(BUILD)/%.o: tests/%.c $(PREFIX)/include/mpi.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -I$(PREFIX)/include -O0 -g -c $< -o $@

$(BUILD)/oracle/perform: $(PERFORM_OBJECTS) | $(PREFIX)/lib/libmpi_abi.so
	bin/aislinn-cc $^ -o $@

# Takes some minutes; docs/evidence.md has its table.
.PHONY: mutants
mutants: oracle
	$(PYTHON) tests/oracle/mutants.py $(BUILD)
