# mpi.h, the MPI library, and what else comes from the function table.

MPI_TABLE := $(wildcard src/mpi/*.tbl src/mpi/generator/*.py) src/mpi/abi.h
MPI_GENERATED := $(PREFIX)/include/mpi.h $(PREFIX)/share/unsupported.txt $(GENERATED)/mpi/implementations.h \
  $(GENERATED)/mpi/entry_points.c $(GENERATED)/explorer/function_table.c docs/functions.md

GENERATED_EXPLORER_SOURCES += $(GENERATED)/explorer/function_table.c
GENERATED_HEADERS += $(GENERATED)/mpi/implementations.h
PRODUCTS += $(PREFIX)/include/mpi.h $(PREFIX)/share/unsupported.txt

$(MPI_GENERATED): $(MPI_TABLE)
	$(PYTHON) -B src/mpi/generator/generate.py $@
