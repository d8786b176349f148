# The relay is installed as its sources, since it is built with the user's MPI. Compiling them here as well, with our
# own mpi.h, shows their warnings, and has them linted.

RELAY_INSTALLED := $(addprefix $(PREFIX)/share/,$(wildcard src/relay/*.[ch]) src/protocol/packets.h)
RELAY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/relay/*.c))
PRODUCTS += $(RELAY_INSTALLED)
testable: $(RELAY_OBJECTS)

$(RELAY_INSTALLED): $(PREFIX)/share/%: %
	@mkdir -p $(@D)
	cp $< $@

$(RELAY_OBJECTS): $(BUILD)/%.o: %.c $(PREFIX)/include/mpi.h
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) -I$(PREFIX)/include -c $< -o $@
