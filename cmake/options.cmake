# Fused multiply-adds would make native results differ from wasm's.
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
add_compile_definitions(HWY_COMPILE_ONLY_STATIC NDEBUG)

if(EMSCRIPTEN)
  # Nothing runs at exit, so destructors of globals would only add code.
  add_compile_options(-O2 -msimd128 -fwasm-exceptions -fno-c++-static-destructors
                      -fvisibility=hidden)
else()
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  # tests/cpp/alignment.cpp decides which misaligned accesses abort.
  add_compile_options(-O0 -g1 ${sanitizers} -fsanitize-recover=alignment)
  set(CMAKE_LINKER_TYPE LLD)
  add_link_options(${sanitizers} -Wl,-rpath,${NUMLANE_TOOLCHAIN}/lib)
  # The hints on unrolling and inlining are for the wasm build, whose compiler is Clang.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-unknown-pragmas$<SEMICOLON>-Wno-attributes>)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64")
    add_compile_options(-mssse3)
  endif()
endif()
