# The libraries for Open MPI's and MPICH's ABIs: the objects of libmpi_abi.so, with other entry points and constants.

FOREIGN_ABIS := $(basename $(notdir $(wildcard src/mpi/abis/*.tbl)))
ABI_TABLES := $(wildcard src/mpi/abis/*.tbl src/mpi/abis/generator/*.py) src/protocol/abi.h
WRITE_FROM_ABIS := $(PYTHON) -B src/mpi/abis/generator/write.py

FOREIGN_LIBRARIES := $(FOREIGN_ABIS:%=$(PREFIX)/lib/libaislinn-%.so)
PRODUCTS += $(FOREIGN_LIBRARIES) $(PREFIX)/lib/libaislinn-openmpi-cxx.so $(PREFIX)/share/abis.json

FOREIGN_OBJECTS := $(filter-out %/abis/standard.o %/mpi/entry_points.o,$(MPI_LINKED)) \
  $(addprefix $(BUILD)/library/,src/mpi/abis/foreign.o src/mpi/abis/exports.o $(GENERATED)/mpi/foreign_entry_points.o)

$(FOREIGN_ABIS:%=$(GENERATED)/mpi/abis/%.c) $(GENERATED)/loader/replacements.def $(PREFIX)/share/abis.json: $(ABI_TABLES)
	$(WRITE_FROM_ABIS) $@

$(FOREIGN_ABIS:%=$(GENERATED)/mpi/abis/%.ld): $(ABI_TABLES) $(FOREIGN_OBJECTS)
	$(WRITE_FROM_ABIS) $@ $(filter %entry_points.o %fortran_procedures.o,$^)

$(PREFIX)/lib/libaislinn-mpich.so $(GENERATED)/mpi/abis/mpich.ld: $(BUILD)/library/$(GENERATED)/mpi/descriptor_entry_points.o

# Executables take the exported objects by copy relocation, so the library must not bind to its own.
$(FOREIGN_LIBRARIES): $(PREFIX)/lib/libaislinn-%.so: $(FOREIGN_OBJECTS) $(BUILD)/library/src/mpi/abis/%.o \
    $(BUILD)/library/$(GENERATED)/mpi/abis/%.o $(GENERATED)/mpi/abis/%.ld
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,now,-z,defs,-z,nodelete $^ -o $@

$(PREFIX)/lib/libaislinn-openmpi-cxx.so: $(addprefix $(BUILD)/library/src/mpi/abis/,openmpi_cxx.o exports.o) \
    $(PREFIX)/lib/libaislinn-openmpi.so
	$(CC) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,now,-z,defs $^ -o $@
