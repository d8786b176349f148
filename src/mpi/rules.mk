# mpi.h, the MPI library, and what else comes from the function table.

MPI_TABLE := $(wildcard src/mpi/bindings/*.tbl src/mpi/bindings/generator/*.py) src/protocol/abi.h
MPI_GENERATED := $(PREFIX)/include/mpi.h $(PREFIX)/share/unsupported.txt $(GENERATED)/mpi/calls/implementations.h \
  $(GENERATED)/mpi/entry_points.c $(GENERATED)/explorer/function_table.c docs/functions.md

GENERATED_EXPLORER_SOURCES += $(GENERATED)/explorer/function_table.c
GENERATED_HEADERS += $(GENERATED)/mpi/calls/implementations.h
PRODUCTS += $(PREFIX)/include/mpi.h $(PREFIX)/share/unsupported.txt

$(MPI_GENERATED): $(MPI_TABLE)
	$(PYTHON) -B src/mpi/bindings/generator/generate.py $@

# The library runs inside the checked program, so all its symbols are bound at start-up, before the first snapshot.
MPI_SOURCES := $(wildcard src/mpi/*/*.c) $(addprefix src/protocol/,arithmetic.c basic_types.c functions.c signature.c) \
  $(GENERATED)/mpi/entry_points.c $(GENERATED)/explorer/function_table.c
MPI_OBJECTS := $(MPI_SOURCES:%.c=$(BUILD)/library/%.o)
PRODUCTS += $(PREFIX)/lib/libmpi_abi.so.1 $(PREFIX)/lib/libmpi_abi.so

$(BUILD)/library/%.o: %.c | $(GENERATED)/mpi/calls/implementations.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(MPI_OBJECT_FLAGS) -fPIC -fvisibility=hidden -fno-plt -fno-stack-protector \
	  -fcf-protection=none -c $< -o $@

# Hundreds of thin wrappers gain nothing from more.
$(BUILD)/library/$(GENERATED)/mpi/entry_points.o: MPI_OBJECT_FLAGS := -O1 -g1

$(PREFIX)/lib/libmpi_abi.so.1: $(MPI_OBJECTS) src/mpi/bindings/exports.map
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),--version-script=src/mpi/bindings/exports.map,-z,now,-z,defs $(MPI_OBJECTS) -o $@

$(PREFIX)/lib/libmpi_abi.so: $(PREFIX)/lib/libmpi_abi.so.1
	ln -sf $(<F) $@

UNIT_TESTS += $(BUILD)/unit/signature $(BUILD)/unit/spans

$(BUILD)/unit/signature: tests/unit/signature.c $(addprefix src/protocol/,signature.c basic_types.c functions.c) \
    $(GENERATED)/explorer/function_table.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(SANITIZE) $(filter %.c,$^) -lcmocka -o $@

$(BUILD)/unit/spans: tests/unit/spans.c src/mpi/calls/spans.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(SANITIZE) $(filter %.c,$^) -lcmocka -o $@
