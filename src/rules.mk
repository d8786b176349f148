# The explorer, once for use and once with the sanitizers, and its unit tests.

EXPLORER_ROOMS := support protocol debuginfo findings variables ranks files model search platforms tactics explorers causes
EXPLORER_SOURCES := $(wildcard src/*.c $(foreach room,$(EXPLORER_ROOMS),src/$(room)/*.c src/$(room)/*/*.c)) \
  $(GENERATED_EXPLORER_SOURCES)
EXPLORER_LIBRARIES := -ljansson -ldw -lelf -lstdc++ -lunistring -lm
EXPLORER_OBJECTS := $(EXPLORER_SOURCES:%.c=$(BUILD)/explorer/%.o)
SANITIZED_OBJECTS := $(EXPLORER_SOURCES:%.c=$(BUILD)/sanitized/%.o)

# The search spends its time in many small functions of different files.
WHOLE_PROGRAM ?= -flto=auto

# All but main, for other programs to link.
EXPLORER_PARTS := $(filter-out %/src/main.o,$(EXPLORER_OBJECTS))
SANITIZED_PARTS := $(BUILD)/sanitized/libexplorer.a

PRODUCTS += $(PREFIX)/libexec/aislinn-explore

$(EXPLORER_OBJECTS): $(BUILD)/explorer/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(WHOLE_PROGRAM) -c $< -o $@

$(SANITIZED_OBJECTS): $(BUILD)/sanitized/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O1 -g $(SANITIZE) -c $< -o $@

$(PREFIX)/libexec/aislinn-explore: $(EXPLORER_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(WHOLE_PROGRAM) $(LDFLAGS) $^ $(EXPLORER_LIBRARIES) -o $@

$(BUILD)/sanitized/aislinn-explore: $(SANITIZED_OBJECTS)
	$(CC) $(SANITIZE) $^ $(EXPLORER_LIBRARIES) -o $@

$(SANITIZED_PARTS): $(filter-out %/src/main.o,$(SANITIZED_OBJECTS))
	rm -f $@
	$(AR) rcs $@ $^

EXPLORER_TESTS := $(patsubst tests/unit/explorer/%.c,$(BUILD)/unit/explorer/%,$(wildcard tests/unit/explorer/*.c))
UNIT_TESTS += $(EXPLORER_TESTS)

$(EXPLORER_TESTS): $(BUILD)/unit/explorer/%: tests/unit/explorer/%.c $(SANITIZED_PARTS)
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O1 -g $(SANITIZE) $< $(SANITIZED_PARTS) $(EXPLORER_LIBRARIES) -lcmocka -o $@
