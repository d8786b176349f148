# The Valgrind tool, which links Valgrind's core statically, and the library that it preloads into the program.

valgrind_variable = $(shell pkg-config --variable=$(1) valgrind)
VALGRIND_INCLUDE := $(call valgrind_variable,includedir)
VALGRIND_ARCHIVES := $(call valgrind_variable,libdir)/valgrind
VALGRIND_ADDRESS := $(call valgrind_variable,valt_load_address)
ifeq ($(VALGRIND_ADDRESS),)
$(error Valgrind is missing: pkg-config finds no valgrind.pc. Install the package valgrind, or set PKG_CONFIG_PATH)
endif

TOOL := $(PREFIX)/libexec/aislinn-amd64-linux
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out valgrind-tool/guest/%,$(wildcard valgrind-tool/*.c valgrind-tool/*/*.c)))
TOOL_WIDE := $(addprefix $(BUILD)/valgrind-tool/base/wide-,avx2.o avx512bw.o)
TOOL_ASSEMBLED := $(BUILD)/valgrind-tool/amd64/switching.o
TOOL_WORLD := $(patsubst src/%.c,$(BUILD)/valgrind-tool/%.o,$(wildcard src/world/*.c))
# It is optimised whatever CFLAGS says, since the unused parts of xxHash would otherwise call the C library.
TOOL_FLAGS := -O2 -Ivalgrind-tool -isystem $(VALGRIND_INCLUDE) -DVGA_amd64=1 -DVGO_linux=1 -DVGP_amd64_linux=1 \
  -DVGPV_amd64_linux_vanilla=1 -U_FORTIFY_SOURCE -fno-stack-protector -fno-strict-aliasing -fno-pie \
  -fno-tree-loop-distribute-patterns -mprfchw
TOOL_WRAPPED := vgModuleLocal_img_from_local_file vgModuleLocal_read_debuginfo_dwarf3 sanityCheckIRSB disInstr_AMD64

GUEST := $(PREFIX)/lib/libaislinn-guest.so
GUEST_OBJECTS := $(patsubst %,$(BUILD)/%.o,$(basename $(wildcard valgrind-tool/guest/*.[cS])))

PRODUCTS += $(TOOL) $(GUEST)

$(TOOL_OBJECTS): $(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(TOOL_FLAGS) $(WHOLE_PROGRAM) -c $< -o $@

$(TOOL_WORLD): $(BUILD)/valgrind-tool/%.o: src/%.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(TOOL_FLAGS) $(WHOLE_PROGRAM) -c $< -o $@

$(TOOL_WIDE): $(BUILD)/valgrind-tool/base/wide-%.o: valgrind-tool/base/wide.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(TOOL_FLAGS) -m$* -c $< -o $@

$(TOOL): $(TOOL_OBJECTS) $(TOOL_WIDE) $(TOOL_ASSEMBLED) $(TOOL_WORLD)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(TOOL_FLAGS) $(WHOLE_PROGRAM) -static -no-pie -nodefaultlibs -nostartfiles -u _start \
	  -Wl,-Ttext-segment=$(VALGRIND_ADDRESS) \
	  -Wl,--build-id=none,--strip-debug $(TOOL_WRAPPED:%=-Wl,--wrap=%) $^ -L$(VALGRIND_ARCHIVES) \
	  -lcoregrind-amd64-linux -lvex-amd64-linux -lgcc $(wildcard $(VALGRIND_ARCHIVES)/libgcc-sup-amd64-linux.a) -o $@

$(BUILD)/valgrind-tool/guest/%.o: valgrind-tool/guest/%.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) -Ivalgrind-tool -fPIC -fno-builtin -c $< -o $@

$(BUILD)/valgrind-tool/%.o: valgrind-tool/%.S
	@mkdir -p $(@D)
	$(CC) -Ivalgrind-tool -MMD -MP -c $< -o $@

$(GUEST): $(GUEST_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -shared -Wl,-z,initfirst,-z,now,-z,defs,-soname,$(@F) $^ -o $@

UNIT_TESTS += $(BUILD)/tests/test_worker

$(BUILD)/tests/worker_guest: tests/unit/worker_guest.c $(GUEST)
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -g -O0 -Wno-uninitialized -Wno-maybe-uninitialized $< -L$(PREFIX)/lib -laislinn-guest -o $@

$(BUILD)/tests/test_worker: tests/unit/test_worker.c $(wildcard src/ranks/worker*.c) src/support/alloc.c \
  $(BUILD)/tests/worker_guest $(TOOL)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(SANITIZE) -DPREFIX='"$(PREFIX)"' -DGUEST_PROGRAM='"$(@D)/worker_guest"' \
	  $(filter %.c,$^) -lcmocka -o $@

UNIT_TESTS += $(BUILD)/tests/pages

$(BUILD)/tests/pages: tests/unit/pages.c $(addprefix valgrind-tool/,snapshot/pages.c snapshot/tree.c base/bytes.c \
  base/wide.c) $(TOOL_WIDE)
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(TOOL_FLAGS) -no-pie $(filter %.c %.o,$^) -lcmocka -o $@
