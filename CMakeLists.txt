# The one description of the build. The Makefile is a front door to it, and docs/install.md shows how another project
# takes the libraries with add_subdirectory().

cmake_minimum_required(VERSION 3.21...3.31)
project(noisebake VERSION 1.2.0 LANGUAGES C)

option(NOISEBAKE_PROGRAM "Build the program, which needs the codecs" ${PROJECT_IS_TOP_LEVEL})

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
elseif(NOT PROJECT_IS_TOP_LEVEL)
  # The parent project compiles only what it links.
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()

include(cmake/flags.cmake)
include(cmake/dependencies.cmake)
include(cmake/sources.cmake)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL wasm32 AND NOISEBAKE_SOURCES)
  include(cmake/wasm.cmake)
  return()
endif()

include(cmake/runtime.cmake)

if(TARGET cjson)
  # The parent project builds cJSON, whose own CMake files do not say where its header is.
  add_library(noisebake_cjson INTERFACE IMPORTED GLOBAL)
  target_link_libraries(noisebake_cjson INTERFACE cjson)
  target_include_directories(noisebake_cjson INTERFACE $<TARGET_PROPERTY:cjson,SOURCE_DIR>)
endif()
noisebake_find(cjson MODULE libcjson HEADER cJSON.h LIBRARY cjson PACKAGE libcjson-dev REQUIRED ${NOISEBAKE_PROGRAM})
if(NOT TARGET noisebake_cjson)
  message(STATUS "noisebake: cJSON was not found, so there is no noisebake::bake")
  return()
endif()
include(cmake/baker.cmake)

if(NOISEBAKE_PROGRAM)
  include(cmake/program.cmake)
  include(packaging/noisebake-bake.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/install.cmake)
    include(cmake/development.cmake)
  endif()
endif()
