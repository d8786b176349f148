# The library that is preloaded into a rank which is replayed natively.

REPLAY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/replay/*.c))
PRODUCTS += $(PREFIX)/lib/libaislinn-replay.so

$(REPLAY_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) -U_FORTIFY_SOURCE -fPIC -fno-builtin -c $< -o $@

$(PREFIX)/lib/libaislinn-replay.so: $(REPLAY_OBJECTS) src/replay/exports.map
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,--version-script=src/replay/exports.map,-z,initfirst,-z,now,-z,defs,-soname,$(@F) \
	  $(REPLAY_OBJECTS) -o $@
