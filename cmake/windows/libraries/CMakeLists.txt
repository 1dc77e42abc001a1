# Static builds of the libraries of mk/sources.txt, from the folder SOURCES, installed with their headers and licences.
# Their own build systems are three different ones, and each library is only a list of C files.

cmake_minimum_required(VERSION 3.21...3.31)
project(noisebake-libraries C)

add_compile_options(-w -ffunction-sections -fdata-sections "-ffile-prefix-map=${SOURCES}/=")
# printf() and strtod() as C99 has them, in place of those of msvcrt.dll.
add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)

function(library folder)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "NAME;LICENCE" "FILES;HEADERS")
  list(TRANSFORM arg_FILES PREPEND "${SOURCES}/${folder}/")
  list(TRANSFORM arg_HEADERS PREPEND "${SOURCES}/${folder}/")
  file(GLOB headers ${arg_HEADERS})
  install(FILES ${headers} DESTINATION include/${folder})
  install(FILES "${SOURCES}/${folder}/${arg_LICENCE}" DESTINATION licences RENAME ${folder}.txt)
  if(arg_NAME)
    file(GLOB files ${arg_FILES})
    list(FILTER files EXCLUDE REGEX "/pngtest\\.c$")
    add_library(${arg_NAME} STATIC ${files})
    install(TARGETS ${arg_NAME} ARCHIVE DESTINATION lib)
  endif()
endfunction()

library(cjson NAME cjson FILES cJSON.c HEADERS cJSON.h LICENCE LICENSE)
target_compile_definitions(cjson PRIVATE CJSON_HIDE_SYMBOLS ENABLE_LOCALES)

library(stb HEADERS stb_*.h LICENCE LICENSE)

library(libdeflate NAME deflate FILES lib/*.c lib/x86/*.c HEADERS libdeflate.h LICENCE COPYING)
target_include_directories(deflate PRIVATE "${SOURCES}/libdeflate")

library(zlib NAME z FILES *.c HEADERS zlib.h zconf.h LICENCE LICENSE)

library(libpng NAME png FILES png*.c HEADERS png.h pngconf.h LICENCE LICENSE)
configure_file("${SOURCES}/libpng/scripts/pnglibconf.h.prebuilt" pnglibconf.h COPYONLY)
install(FILES "${PROJECT_BINARY_DIR}/pnglibconf.h" DESTINATION include/libpng)
target_include_directories(png PRIVATE "${PROJECT_BINARY_DIR}" "${SOURCES}/zlib")

library(zstd NAME zstd FILES lib/common/*.c lib/compress/*.c lib/decompress/*.c HEADERS lib/zstd*.h LICENCE LICENSE)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_MULTITHREAD)

library(giflib NAME gif FILES egif_lib.c gif_hash.c gifalloc.c openbsd-reallocarray.c HEADERS gif_lib.h LICENCE COPYING)

library(civetweb NAME civetweb FILES src/civetweb.c HEADERS include/civetweb.h LICENCE LICENSE.md)
target_include_directories(civetweb PRIVATE "${SOURCES}/civetweb/include")
# IN_WINPTHREAD keeps time.h from promising a clock_gettime() that only winpthreads has.
target_compile_definitions(civetweb PRIVATE IN_WINPTHREAD NO_SSL NO_CGI NO_FILES NO_CACHING NDEBUG CIVETWEB_API=)

# With an empty ImathConfig.h, the core converts halves itself. No two threads share one of its contexts.
library(openexr NAME OpenEXRCore FILES src/lib/OpenEXRCore/*.c HEADERS src/lib/OpenEXRCore/openexr*.h LICENCE LICENSE.md)
set(OpenEXR_VERSION_MAJOR 3)
set(OpenEXR_VERSION_MINOR 1)
set(OpenEXR_VERSION_PATCH 5)
set(OPENEXR_NAMESPACE_CUSTOM 0)
set(ILMTHREAD_NAMESPACE_CUSTOM 0)
foreach(name OpenEXRConfig IlmThreadConfig)
  configure_file("${SOURCES}/openexr/cmake/${name}.h.in" ${name}.h)
endforeach()
file(CONFIGURE OUTPUT ImathConfig.h CONTENT "")
install(FILES "${PROJECT_BINARY_DIR}/OpenEXRConfig.h" DESTINATION include/openexr)
target_include_directories(OpenEXRCore PRIVATE "${PROJECT_BINARY_DIR}" "${SOURCES}/zlib")
