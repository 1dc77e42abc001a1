# Tests, tools, examples, benchmarks and fuzzers. None is built unless it is asked for, by its path in the build folder
# or by its group.

# noisebake_programs(GROUP FOLDER PATTERN library...)
#
# Each file that matches PATTERN becomes the program FOLDER/NAME of the build folder, and the target GROUP builds it.
function(noisebake_programs group folder pattern)
  if(NOT TARGET ${group})
    add_custom_target(${group})
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${pattern})
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    set(target ${group}-${name})
    add_executable(${target} EXCLUDE_FROM_ALL "${source}")
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
    target_link_libraries(${target} PRIVATE ${ARGN})
    add_dependencies(${group} ${target})
  endforeach()
endfunction()

noisebake_programs(unit-tests tests tests/unit/test_*.c noisebake-core cmocka)
noisebake_programs(bench-programs bench bench/*.c noisebake-core)
if(NOISEBAKE_CONFIG STREQUAL fuzz)
  noisebake_programs(fuzzers . tests/fuzz/fuzz_*.c noisebake-core -fsanitize=fuzzer)
  # No target makes noise, and those kernels are slow to compile with instrumentation.
  file(GLOB noise CONFIGURE_DEPENDS src/noise/*.c)
  set_source_files_properties(${noise} PROPERTIES COMPILE_OPTIONS "-O0;-fno-sanitize=all")
endif()

# What the tests of tests/program/ call. Each example links one library alone, as a game does.
noisebake_programs(test-tools tests tests/tools/*.c noisebake-core)
noisebake_programs(test-tools . mk/keys.c noisebake-core)
noisebake_programs(test-tools examples examples/platformer/platformer.c noisebake::runtime)
noisebake_programs(test-tools examples examples/embed/embed.c noisebake::bake)

if(WIN32)
  noisebake_programs(windows-test-tools tests tests/windows/*.c noisebake::bake)
endif()

# The program once more, with tests/faults/faults.c between it and the system.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  set(faults "${PROJECT_SOURCE_DIR}/tests/faults/faults.c")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${faults}")
  file(STRINGS "${faults}" wrapped REGEX "^WRAP\\(")
  list(TRANSFORM wrapped REPLACE "^[^,]*, ([a-z0-9_]+),.*" "LINKER:--wrap=\\1")
  # A sanitizer allocates while it starts, before instrumented code can run.
  set_source_files_properties("${faults}" PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)
  add_executable(noisebake-faulty EXCLUDE_FROM_ALL "${faults}" ${cli_objects})
  set_target_properties(noisebake-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  target_link_libraries(noisebake-faulty PRIVATE noisebake-core noisebake_civetweb)
  target_link_options(noisebake-faulty PRIVATE ${wrapped})
  add_dependencies(test-tools noisebake-faulty)
endif()
