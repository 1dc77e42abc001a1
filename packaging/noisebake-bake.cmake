# noisebake_bake(TARGET PRESET file OUTPUTS file... [OPTIONS flag...] [DEPENDS target-or-file...] [EXCLUDE_FROM_ALL])
#
# Adds a target that bakes PRESET (relative to the source folder) to OUTPUTS (relative to the build folder), and again
# whenever the program, the preset, or a preset or volume that it reads has changed. OPTIONS go to `noisebake bake`;
# paths in them must be absolute. DEPENDS names what must be built first, such as a bake whose output this one reads.

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

# Under the new policy CMake rewrites a depfile for Ninja. Older versions drop the escapes of # and $ as they do, so that
# a bake with one of them in a path would run in every build. Under the old policy Ninja reads what the program wrote.
function(_noisebake_keep_depfile)
  set(CMAKE_WARN_DEPRECATED OFF)
  cmake_policy(SET CMP0116 OLD)
endfunction()
if(CMAKE_VERSION VERSION_LESS 4.4)
  _noisebake_keep_depfile()
endif()

function(noisebake_bake target)
  cmake_parse_arguments(PARSE_ARGV 1 bake "EXCLUDE_FROM_ALL" "PRESET" "OUTPUTS;OPTIONS;DEPENDS")
  if(DEFINED bake_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "noisebake_bake(${target}): unknown arguments: ${bake_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED bake_PRESET OR NOT DEFINED bake_OUTPUTS)
    message(FATAL_ERROR "noisebake_bake(${target}) needs a PRESET and OUTPUTS")
  elseif(bake_OUTPUTS MATCHES "{z}")
    message(FATAL_ERROR "noisebake_bake(${target}): each output must be one file, so {z} cannot stand in its name")
  elseif(CMAKE_VERSION VERSION_LESS 3.25 AND NOT CMAKE_GENERATOR MATCHES "Ninja")
    message(FATAL_ERROR "noisebake_bake(${target}) needs Ninja or CMake 3.25: older Makefiles can miss a changed input")
  endif()

  # The depfile must name the outputs as its reader does: from the reader's folder, if they lie in there.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  cmake_policy(GET CMP0116 rewriting)
  if(CMAKE_GENERATOR MATCHES "Ninja" AND rewriting STREQUAL "OLD")
    set(folder "${CMAKE_BINARY_DIR}")
  endif()
  set(outputs "")
  set(output_flags "")
  foreach(output IN LISTS bake_OUTPUTS)
    get_filename_component(output "${output}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    list(APPEND outputs "${output}")
    cmake_path(IS_PREFIX folder "${output}" is_inside)
    if(is_inside)
      file(RELATIVE_PATH output "${folder}" "${output}")
    endif()
    list(APPEND output_flags "--output=${output}")
  endforeach()

  get_filename_component(preset "${bake_PRESET}" ABSOLUTE)
  # Relative too, since CMake does not escape a $ in it.
  file(RELATIVE_PATH depfile "${folder}" "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.noisebake.d")
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND noisebake::noisebake bake "${preset}" ${output_flags} ${bake_OPTIONS} --depfile "${depfile}" --quiet
    DEPENDS noisebake::noisebake "${preset}" ${bake_DEPENDS}
    DEPFILE "${depfile}"
    WORKING_DIRECTORY "${folder}"
    COMMENT "Baking ${target}"
    VERBATIM)
  if(bake_EXCLUDE_FROM_ALL)
    add_custom_target(${target} DEPENDS ${outputs})
  else()
    add_custom_target(${target} ALL DEPENDS ${outputs})
  endif()
endfunction()

cmake_policy(POP)
