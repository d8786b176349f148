# The tests build these programs themselves. Compiling them here as well shows their warnings, and has them linted.

LIBRARY_TEST_OBJECTS := $(patsubst tests/library/%.c,$(BUILD)/library-tests/%.o,$(wildcard tests/library/*.c))
testable: $(LIBRARY_TEST_OBJECTS)

$(LIBRARY_TEST_OBJECTS): $(BUILD)/library-tests/%.o: tests/library/%.c $(PREFIX)/include/mpi.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -I$(PREFIX)/include -c $< -o $@
