# engine.wasm, the editor's engine: the baker and the writers of the containers. mk/editor.mk builds it, with
# wasm-toolchain.cmake and with NOISEBAKE_SOURCES as the folder of the libraries' sources.

set(CMAKE_POSITION_INDEPENDENT_CODE OFF)

set(cjson "${NOISEBAKE_SOURCES}/cjson")
set(deflate "${NOISEBAKE_SOURCES}/libdeflate")
set(zstd "${NOISEBAKE_SOURCES}/zstd/lib")
file(GLOB library_sources "${cjson}/cJSON.c" "${deflate}/lib/*.c" "${zstd}/common/*.c" "${zstd}/compress/*.c")
add_library(libraries OBJECT ${library_sources})
# The page should be small, and exporting is rare.
target_compile_options(libraries PRIVATE -w -Os)
target_compile_definitions(libraries PRIVATE NDEBUG ZSTD_NO_INLINE ZSTD_STRIP_ERROR_STRINGS ZSTD_NO_TRACE)
target_include_directories(libraries SYSTEM PUBLIC "${NOISEBAKE_SOURCES}" "${NOISEBAKE_SOURCES}/stb" ${cjson} ${deflate} ${zstd})

noisebake_objects(engine FOLDERS runtime base noise volume graph ops bake lint preset library format web/engine USES libraries)
# The page reads no file and writes no EXR, so it goes without libpng, zlib and OpenEXR.
file(GLOB unused src/format/png/read.c src/format/ktx2/decompress.c src/format/exr/*.c)
set_source_files_properties(${unused} PROPERTIES HEADER_FILE_ONLY ON)
# The page answers every request for a preset, so this table has none.
noisebake_embed(${engine_target} presets)

add_executable(engine ${engine_objects} $<TARGET_OBJECTS:libraries>)
set_target_properties(engine PROPERTIES SUFFIX .wasm RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/../page")
target_link_options(engine PRIVATE -mexec-model=reactor "LINKER:--strip-all,--stack-first,-z,stack-size=1048576")
