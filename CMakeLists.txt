# Under Emscripten this builds the wasm module; natively, the C++ tests under ASan and UBSan.
# js/scripts/compile.ts configures both.
cmake_minimum_required(VERSION 4.4)
project(numlane CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(NUMLANE_TOOLCHAIN "" CACHE PATH "The environment that environment.yml describes")
option(NUMLANE_QUICK_LINK "Skip the slow optimisation of the linked module" OFF)
option(NUMLANE_FUZZ "Natively, build the fuzzer in place of the tests" OFF)

# The environment's include folder also holds native headers, so only our libraries' are exposed.
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/include)
foreach(library hwy fast_float)
  file(CREATE_LINK ${NUMLANE_TOOLCHAIN}/include/${library} ${CMAKE_BINARY_DIR}/include/${library} SYMBOLIC)
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
if(EMSCRIPTEN)
  file(GLOB callPath CONFIGURE_DEPENDS bindings/*.cpp src/core/*.cpp src/registry/*.cpp
       src/loop/iterate.cpp src/loop/convert.cpp src/ufuncs/ufunc.cpp src/ufuncs/resolve.cpp)
  list(REMOVE_ITEM sources ${callPath})
endif()
if(NUMLANE_FUZZ)
  list(FILTER sources EXCLUDE REGEX "/src/(linalg|fft|random)/")
endif()
# An object library, because operators register themselves and nothing refers to them.
add_library(engine OBJECT ${sources})
target_include_directories(engine PUBLIC src)
target_include_directories(engine SYSTEM PUBLIC ${CMAKE_BINARY_DIR}/include)
# Fused multiply-adds would make native results differ from wasm's.
target_compile_options(engine PUBLIC -Wall -Wextra -Werror -ffp-contract=off -fno-math-errno
                                     -fno-strict-aliasing)
target_compile_definitions(engine PUBLIC HWY_COMPILE_ONLY_STATIC NDEBUG)

if(EMSCRIPTEN)
  # Nothing runs at exit, so destructors of globals would only take up room.
  target_compile_options(engine PUBLIC -O2 -msimd128 -fwasm-exceptions -fno-c++-static-destructors)

  add_executable(numlane ${callPath})
  # As one unit, so that the steps of a small call inline into each other.
  set_target_properties(numlane PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  set_target_properties(numlane PROPERTIES SUFFIX .mjs)
  target_link_libraries(numlane PRIVATE engine embind)
  target_link_options(numlane PRIVATE
    $<IF:$<BOOL:${NUMLANE_QUICK_LINK}>,-O1$<SEMICOLON>--profiling-funcs,-O3>
    -msimd128 -fwasm-exceptions -Wl,--wrap=malloc
    # A synchronous start with no eval and no Node imports. Naming node here would make it async.
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sWASM_ASYNC_COMPILATION=0
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0 -sASSERTIONS=0
    -sINCOMING_MODULE_JS_API=wasmBinary,locateFile
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB -sEXPORTED_RUNTIME_METHODS=HEAPU8)
else()
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(engine PUBLIC -O0 -g1 ${sanitizers})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # The hints on unrolling and inlining are for the wasm build, whose compiler is Clang.
    target_compile_options(engine PUBLIC -Wno-unknown-pragmas -Wno-attributes)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    target_compile_options(engine PUBLIC -mssse3)
  endif()

  # Highway turns its assertions on under a sanitizer, and they need its library.
  find_library(highway hwy REQUIRED HINTS ${NUMLANE_TOOLCHAIN}/lib)
  target_link_libraries(engine PUBLIC ${highway})

  if(NUMLANE_FUZZ)
    target_compile_options(engine PUBLIC -O1 -fsanitize=fuzzer-no-link)
    add_executable(fuzz_parsers tests/fuzz/parsers.cpp)
    target_link_libraries(fuzz_parsers PRIVATE engine)
    target_link_options(fuzz_parsers PRIVATE ${sanitizers} -fsanitize=fuzzer -Wl,-rpath,${NUMLANE_TOOLCHAIN}/lib)
    return()
  endif()

  find_package(Catch2 3 REQUIRED PATHS ${NUMLANE_TOOLCHAIN})
  file(GLOB tests CONFIGURE_DEPENDS tests/cpp/*.cpp)
  add_executable(engine_tests ${tests})
  target_link_libraries(engine_tests PRIVATE engine Catch2::Catch2WithMain)
  target_link_options(engine_tests PRIVATE ${sanitizers} -Wl,-rpath,${NUMLANE_TOOLCHAIN}/lib)
endif()
