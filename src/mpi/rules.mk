# mpi.h, the MPI library, and what else comes from the function table.

MPI_TABLE := $(wildcard src/mpi/bindings/*.tbl src/mpi/bindings/generator/*.py) src/protocol/abi.h
MPI_INSTALLED := $(addprefix $(PREFIX)/,include/mpi.h include/mpif.h share/fortran/mpi.f90 share/fortran/mpi_f08.f90 \
  share/unsupported.txt)
MPI_HEADERS := $(GENERATED)/mpi/calls/implementations.h $(GENERATED)/mpi/bindings/bodies.h
MPI_WRAPPERS := $(addprefix $(GENERATED)/mpi/,bodies.c entry_points.c fortran_entry_points.c foreign_entry_points.c \
  descriptor_entry_points.c)
MPI_GENERATED := $(MPI_INSTALLED) $(MPI_HEADERS) $(MPI_WRAPPERS) $(GENERATED)/mpi/binding_table.c \
  $(GENERATED)/explorer/function_table.c docs/functions.md

GENERATED_EXPLORER_SOURCES += $(GENERATED)/explorer/function_table.c
GENERATED_HEADERS += $(MPI_HEADERS)
PRODUCTS += $(MPI_INSTALLED)

$(MPI_GENERATED): $(MPI_TABLE)
	$(PYTHON) -B src/mpi/bindings/generator/generate.py $@

# The library runs inside the checked program, so all its symbols are bound at start-up, before the first snapshot.
MPI_SOURCES := $(filter-out src/mpi/abis/%,$(wildcard src/mpi/*/*.c)) src/mpi/abis/standard.c \
  $(addprefix src/protocol/,arithmetic.c basic_types.c functions.c signature.c) \
  $(addprefix $(GENERATED)/mpi/,bodies.c binding_table.c entry_points.c fortran_entry_points.c) \
  $(GENERATED)/explorer/function_table.c
MPI_OBJECTS := $(MPI_SOURCES:%.c=$(BUILD)/library/%.o)
PRODUCTS += $(PREFIX)/lib/libmpi_abi.so.1 $(PREFIX)/lib/libmpi_abi.so

$(BUILD)/library/%.o: %.c | $(MPI_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(MPI_OBJECT_FLAGS) -fPIC -fvisibility=hidden -fno-plt -fno-stack-protector \
	  -fcf-protection=none -c $< -o $@

# Hundreds of thin wrappers gain nothing from more.
$(MPI_WRAPPERS:%.c=$(BUILD)/library/%.o): MPI_OBJECT_FLAGS := -O1 -g1

$(PREFIX)/lib/libmpi_abi.so.1: $(MPI_OBJECTS) src/mpi/bindings/exports.map
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),--version-script=src/mpi/bindings/exports.map,-z,now,-z,defs,-z,nodelete $(MPI_OBJECTS) -o $@

$(PREFIX)/lib/libmpi_abi.so: $(PREFIX)/lib/libmpi_abi.so.1
	ln -sf $(<F) $@

include src/mpi/abis/rules.mk

UNIT_TESTS += $(BUILD)/unit/signature $(BUILD)/unit/spans

$(BUILD)/unit/signature: tests/unit/signature.c $(addprefix src/protocol/,signature.c basic_types.c functions.c) \
    $(GENERATED)/explorer/function_table.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(SANITIZE) $(filter %.c,$^) -lcmocka -o $@

$(BUILD)/unit/spans: tests/unit/spans.c src/mpi/calls/spans.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(SANITIZE) $(filter %.c,$^) -lcmocka -o $@
