option(NUMLANE_FUZZ "Instrument the parsers for coverage, and add the target fuzz_parsers" ON)

get_property(layers GLOBAL PROPERTY NUMLANE_LAYERS)
get_property(packages GLOBAL PROPERTY NUMLANE_PACKAGES)

# Highway turns its assertions on under a sanitizer, and they need its library.
find_library(highway hwy REQUIRED HINTS ${NUMLANE_TOOLCHAIN}/lib)
add_library(alignment OBJECT tests/cpp/alignment.cpp)
target_link_options(alignment INTERFACE LINKER:--wrap=__ubsan_handle_type_mismatch_v1)
set(engine ${layers} ${packages} ${highway} alignment)

# The fuzzer and the tests link the same objects, so nothing compiles twice.
if(NUMLANE_FUZZ)
  file(GLOB parsers CONFIGURE_DEPENDS src/packages/io/*.cpp src/index/*index*.cpp
       src/packages/spatial/tree.cpp src/packages/spatial/tree_contents.cpp)
  set_source_files_properties(${parsers} TARGET_DIRECTORY index io spatial
                              PROPERTIES COMPILE_OPTIONS -fsanitize-coverage=trace-pc,trace-cmp)
  add_library(coverage OBJECT tests/cpp/fuzz/coverage.cpp)
  target_link_options(coverage INTERFACE LINKER:--wrap=__sanitizer_cov_trace_pc)
  list(APPEND engine coverage)

  file(GLOB libFuzzer
       ${NUMLANE_TOOLCHAIN}/lib/clang/*/lib/linux/libclang_rt.fuzzer-${CMAKE_SYSTEM_PROCESSOR}.a)
  add_executable(fuzz_parsers EXCLUDE_FROM_ALL tests/cpp/fuzz/parsers.cpp)
  target_link_libraries(fuzz_parsers PRIVATE ${engine} ${libFuzzer})
  target_precompile_headers(fuzz_parsers REUSE_FROM precompiled)
endif()

find_package(Catch2 3 REQUIRED PATHS ${NUMLANE_TOOLCHAIN})
file(GLOB tests CONFIGURE_DEPENDS tests/cpp/*_test.cpp)
add_executable(engine_tests ${tests})
target_link_libraries(engine_tests PRIVATE ${engine} Catch2::Catch2WithMain)
target_precompile_headers(engine_tests REUSE_FROM precompiled)

file(GLOB replaySources CONFIGURE_DEPENDS tests/cpp/replay/*.cpp)
add_executable(replay_calls ${replaySources})
target_link_libraries(replay_calls PRIVATE ${engine})
target_precompile_headers(replay_calls REUSE_FROM precompiled)
