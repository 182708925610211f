get_property(layers GLOBAL PROPERTY NUMLANE_LAYERS)
get_property(packages GLOBAL PROPERTY NUMLANE_PACKAGES)
get_property(manifest GLOBAL PROPERTY NUMLANE_MANIFEST)
list(JOIN manifest ", " manifest)
file(GENERATE OUTPUT packages.json CONTENT "{${manifest}}")

# The steps of a small call are one unit, so that they inline into each other.
file(GLOB callPath CONFIGURE_DEPENDS bindings/*.cpp src/core/*.cpp src/registry/*.cpp
     src/iter/iterate.cpp src/iter/convert.cpp src/ufunc/ufunc.cpp src/ufunc/resolve.cpp)
add_library(bindings OBJECT ${callPath})
target_link_libraries(bindings PUBLIC ops)
target_precompile_headers(bindings REUSE_FROM precompiled)
set_target_properties(bindings PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
foreach(layer IN LISTS layers)
  get_target_property(sources ${layer} SOURCES)
  list(REMOVE_ITEM sources ${callPath})
  set_target_properties(${layer} PROPERTIES SOURCES "${sources};${CMAKE_BINARY_DIR}/precompiled.cpp")
endforeach()

# All that must exist before js/scripts/link.ts writes core_symbols.cpp, which the core links.
add_custom_target(objects DEPENDS bindings ${layers} ${packages})
file(TOUCH ${CMAKE_BINARY_DIR}/core_symbols.cpp)

function(numlane_add_core name)
  add_executable(${name} ${CMAKE_BINARY_DIR}/core_symbols.cpp ${ARGN})
  set_target_properties(${name} PROPERTIES SUFFIX .mjs)
  target_link_libraries(${name} PRIVATE bindings ${layers} embind)
  target_link_options(${name} PRIVATE
    # link.ts runs Binaryen, on the core and the packages alike.
    -O1 --profiling-funcs -msimd128 -fwasm-exceptions
    # A synchronous start with no eval and no Node imports. Naming node here would make it async.
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sWASM_ASYNC_COMPILATION=0
    -sDYNAMIC_EXECUTION=0 -sEMBIND_AOT -sFILESYSTEM=0 -sASSERTIONS=0
    -sINCOMING_MODULE_JS_API=wasmBinary,locateFile
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB
    # What packages share with the core.
    -sEXPORTED_RUNTIME_METHODS=HEAPU8,wasmExports -sALLOW_TABLE_GROWTH
    -Wl,--export=__stack_pointer,--export=__cpp_exception)
endfunction()

numlane_add_core(numlane)
# The same with hooks for the build and the fault tests. It is not released.
file(GLOB probes CONFIGURE_DEPENDS bindings/probe/*.cpp src/packages/*/shared_enums.cpp)
numlane_add_core(numlane_probe ${probes})
target_include_directories(numlane_probe PRIVATE bindings/probe src)
target_link_options(numlane_probe PRIVATE -Wl,--wrap=malloc)
