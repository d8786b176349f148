# The auditor that puts Aislinn's MPI libraries in the place of others.

PRODUCTS += $(PREFIX)/lib/libaislinn-loader.so
GENERATED_HEADERS += $(GENERATED)/loader/replacements.def

$(BUILD)/src/loader/loader.o: src/loader/loader.c $(GENERATED)/loader/replacements.def
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -ffreestanding -fno-stack-protector -c $< -o $@

$(PREFIX)/lib/libaislinn-loader.so: $(BUILD)/src/loader/loader.o
	@mkdir -p $(@D)
	$(CC) $(LDFLAGS) -shared -nostdlib -Wl,-z,now,-z,defs $< -o $@
