# An installation whose explorer lists the names of its states: see listing.c.

testable: $(BUILD)/naming/prefix

$(BUILD)/naming/listing.o: tests/naming/listing.c
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) -O1 -g $(SANITIZE) -c $< -o $@

$(BUILD)/naming/prefix: $(PRODUCTS) $(BUILD)/naming/listing.o $(SANITIZED_OBJECTS)
	rm -rf $@
	cp -a $(PREFIX) $@
	$(CC) $(SANITIZE) -Wl,--wrap=expansion_start,--wrap=search_run_until,--wrap=shares_strategy \
	  -Wl,--wrap=cursor_fingerprint \
	  $(BUILD)/naming/listing.o $(SANITIZED_OBJECTS) $(EXPLORER_LIBRARIES) -o $@/libexec/aislinn-explore
	touch $@
