# The library that is preloaded into a rank which is replayed natively.

REPLAY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/replay/*.c))
REPLAY_WORLD := $(patsubst src/%.c,$(BUILD)/src/replay/%.o,$(wildcard src/world/*.c))
REPLAY_FLAGS := -U_FORTIFY_SOURCE -fPIC -fno-builtin
PRODUCTS += $(PREFIX)/lib/libaislinn-replay.so

$(REPLAY_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(REPLAY_FLAGS) -c $< -o $@

$(REPLAY_WORLD): $(BUILD)/src/replay/%.o: src/%.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(REPLAY_FLAGS) -c $< -o $@

$(PREFIX)/lib/libaislinn-replay.so: $(REPLAY_OBJECTS) $(REPLAY_WORLD) src/replay/exports.map
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -static-libgcc -Wl,--version-script=src/replay/exports.map,-z,initfirst,-z,now,-z,defs,-soname,$(@F) \
	  $(filter %.o,$^) -o $@
