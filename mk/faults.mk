# The program once more, with tests/faults/faults.c between it and the system.

FAULTY_PROGRAM := $(BUILD)/tests/noisebake-faulty
FAULTY_CALLS := open64 pwrite64 linkat mkdir rename pthread_create nb_seconds nb_memory_available

PACKAGES_test += make ninja-build

# A sanitizer allocates while it starts, before instrumented code can run.
$(BUILD)/obj/tests/faults/faults.o: OBJECT_FLAGS := -fno-sanitize=all

$(FAULTY_PROGRAM): $(BUILD)/obj/tests/faults/faults.o $(CLI_OBJECTS) $(CORE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(FAULTY_CALLS:%=-Wl,--wrap=%) $^ $(LIBRARY_LIBS) -o $@

program-test: $(FAULTY_PROGRAM)
