# The library that is preloaded into a Python interpreter. That and the guest library define what it lacks.

PYTHON_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/python/*.c))
PRODUCTS += $(PREFIX)/lib/libaislinn-python.so

$(PYTHON_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -c $< -o $@

$(PREFIX)/lib/libaislinn-python.so: $(PYTHON_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -Wl,-z,now,-soname,$(@F) $^ -o $@
