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
# What all ABIs have in common is optimised as a whole, and only once: see calls/paths.h. The compiler must not see the
# stand-ins for the functions of guest.h, whose place others take at run time.
MPI_CORE := $(BUILD)/library/core.o
MPI_CORE_PARTS := $(filter-out $(addprefix $(BUILD)/library/src/mpi/,standalone/% abis/% bindings/standalone.o \
  bindings/fortran_procedures.o) %entry_points.o %/binding_table.o,$(MPI_OBJECTS))
MPI_LINKED := $(MPI_CORE) $(filter-out $(MPI_CORE_PARTS),$(MPI_OBJECTS))
# Valgrind runs a block for each round of a string instruction.
MPI_FLAGS := -fPIC -fvisibility=hidden -fno-plt -fno-stack-protector -fcf-protection=none -fno-strict-aliasing \
  -mstringop-strategy=vector_loop
PRODUCTS += $(PREFIX)/lib/libmpi_abi.so.1 $(PREFIX)/lib/libmpi_abi.so

$(BUILD)/library/%.o: %.c | $(MPI_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(MPI_OBJECT_FLAGS) $(MPI_FLAGS) -c $< -o $@

# Hundreds of thin wrappers gain nothing from more.
$(MPI_WRAPPERS:%.c=$(BUILD)/library/%.o): MPI_OBJECT_FLAGS := -O1 -g1
$(MPI_CORE_PARTS): MPI_OBJECT_FLAGS = $(WHOLE_PROGRAM)

$(MPI_CORE): $(MPI_CORE_PARTS)
	$(CC) $(CFLAGS) $(MPI_FLAGS) $(WHOLE_PROGRAM) -r -nostdlib -flinker-output=nolto-rel $^ -o $@

$(PREFIX)/lib/libmpi_abi.so.1: $(MPI_LINKED) src/mpi/bindings/exports.map
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),--version-script=src/mpi/bindings/exports.map,-z,now,-z,defs,-z,nodelete $(MPI_LINKED) -o $@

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
