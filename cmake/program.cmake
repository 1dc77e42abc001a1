# The program, and the archive of everything but its command line and its server, which tests and tools link.

# stb is compiled in, not linked. mk/setup.mk lists the same packages.
noisebake_find(stb MODULE stb HEADER stb_image_write.h PACKAGE libstb-dev REQUIRED ON)
noisebake_find(deflate MODULE libdeflate HEADER libdeflate.h LIBRARY deflate PACKAGE libdeflate-dev REQUIRED ON)
noisebake_find(png MODULE libpng HEADER png.h LIBRARY png16 png PACKAGE libpng-dev REQUIRED ON)
noisebake_find(zlib MODULE zlib HEADER zlib.h LIBRARY z zlib PACKAGE zlib1g-dev REQUIRED ON)
noisebake_find(zstd MODULE libzstd HEADER zstd.h LIBRARY zstd PACKAGE libzstd-dev REQUIRED ON)
noisebake_find(gif MODULE libgif HEADER gif_lib.h LIBRARY gif PACKAGE libgif-dev REQUIRED ON)
# Only OpenEXR's C core, which has no pkg-config file of its own.
noisebake_find(openexr MODULE OpenEXRCore HEADER openexr.h LIBRARY OpenEXRCore PACKAGE libopenexr-dev REQUIRED ON)
noisebake_find(civetweb MODULE civetweb HEADER civetweb.h LIBRARY civetweb PACKAGE libcivetweb-dev REQUIRED ON)
set(libraries cjson stb deflate png openexr zlib zstd gif)
list(TRANSFORM libraries PREPEND noisebake_)

if(WIN32)
  set(system os/win32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOGDI)
  # The stack that a main thread has on Linux.
  add_link_options(LINKER:--stack,8388608)
  if(TARGET noisebake_civetweb)
    target_link_libraries(noisebake_civetweb INTERFACE ws2_32)
  endif()
else()
  set(system os/posix)
  # macOS keeps iconv() in a library of its own.
  find_package(Iconv REQUIRED)
  list(APPEND libraries -pthread Iconv::Iconv)
endif()

noisebake_objects(core FOLDERS format preview job ${system} USES ${libraries})
file(GLOB every_system CONFIGURE_DEPENDS src/os/*.c)
target_sources(${core_target} PRIVATE ${every_system})
# The arithmetic of stb_image overflows on a damaged JPEG. This gives it a defined result.
set_source_files_properties(src/format/picture/stb.c PROPERTIES COMPILE_OPTIONS -fwrapv)
file(GLOB page CONFIGURE_DEPENDS src/web/page/*.*)
noisebake_embed(${core_target} page ${page})
# `make editor` builds these once, for every configuration and system. Without them, `edit` says how to get them.
set(NOISEBAKE_EDITOR "${PROJECT_SOURCE_DIR}/build/editor/page" CACHE PATH "The folder of the editor's built files")
file(GLOB editor CONFIGURE_DEPENDS "${NOISEBAKE_EDITOR}/*.*")
noisebake_embed(${core_target} editor ${editor})

add_library(noisebake-core STATIC EXCLUDE_FROM_ALL ${core_objects} ${baker_objects} ${runtime_objects})
set_target_properties(noisebake-core PROPERTIES OUTPUT_NAME core)
target_link_libraries(noisebake-core INTERFACE ${libraries} ${libm})

noisebake_objects(cli FOLDERS cli server USES ${libraries} noisebake_civetweb)
add_executable(noisebake ${cli_objects})
add_executable(noisebake::noisebake ALIAS noisebake)
target_link_libraries(noisebake PRIVATE noisebake-core noisebake_civetweb)
