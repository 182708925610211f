# A target sees the headers of its own directory and of its declared dependencies, and no others:
# each has an include directory that holds one link to its sources.
function(numlane_link_directory source link)
  cmake_path(GET link PARENT_PATH parent)
  file(MAKE_DIRECTORY ${parent})
  file(CREATE_LINK ${source} ${link} SYMBOLIC)
endfunction()

# `path` is a directory under the toolchain's include/, which also holds native headers.
function(numlane_use_library target path)
  cmake_path(GET path FILENAME name)
  set(directory ${CMAKE_BINARY_DIR}/external/${name})
  numlane_link_directory(${NUMLANE_TOOLCHAIN}/include/${path} ${directory}/${name})
  target_include_directories(${target} SYSTEM PUBLIC ${directory})
endfunction()

function(numlane_add_precompiled_header name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_BINARY_DIR}/${name}.cpp)
  numlane_use_library(${name} hwy)
  target_compile_options(${name} PRIVATE ${ARGN})
  set(header ${CMAKE_SOURCE_DIR}/cmake/precompiled.h)
  # ccache hashes the file in which CMake includes the header, so the path there must be relative.
  file(RELATIVE_PATH relativeHeader ${CMAKE_BINARY_DIR}/CMakeFiles/${name}.dir ${header})
  target_precompile_headers(${name} PRIVATE "\"${relativeHeader}\"")
  # A precompiled header holds the checkout's path. ccache reads this sum in its place, and so
  # shares objects between checkouts.
  set_target_properties(${name} PROPERTIES CXX_COMPILER_LAUNCHER "")
  file(SHA256 ${header} sum)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  foreach(extension pch gch)
    file(CONFIGURE OUTPUT CMakeFiles/${name}.dir/cmake_pch.hxx.${extension}.sum CONTENT ${sum})
  endforeach()
endfunction()

numlane_add_precompiled_header(precompiled)
if(EMSCRIPTEN)
  numlane_add_precompiled_header(precompiled_pic -fPIC)
endif()

# `path` is the target's directory under src/.
function(numlane_add_target name path type precompiledHeader)
  cmake_parse_arguments(PARSE_ARGV 4 arg "" "" "DEPENDS;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/src/${path}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/shared_enums.cpp$")
  add_library(${name} ${type} ${sources})
  set(includes ${CMAKE_BINARY_DIR}/include/${name}/src)
  numlane_link_directory(${CMAKE_SOURCE_DIR}/src/${path} ${includes}/${path})
  target_include_directories(${name} PUBLIC ${includes})
  target_link_libraries(${name} PUBLIC ${arg_DEPENDS})
  foreach(library hwy ${arg_LIBRARIES})
    numlane_use_library(${name} ${library})
  endforeach()
  target_precompile_headers(${name} REUSE_FROM ${precompiledHeader})
endfunction()

# A layer of the core, in src/<name>. An object library, because operators register themselves and
# nothing refers to them.
function(numlane_add_layer name)
  numlane_add_target(${name} ${name} OBJECT precompiled ${ARGN})
  set_property(GLOBAL APPEND PROPERTY NUMLANE_LAYERS ${name})
endfunction()

# A unit of download, in src/packages/<name>. DEPENDS lists other packages, and LIBRARIES headers of
# the toolchain. Under Emscripten, js/scripts/link.ts makes a wasm module of its archive.
function(numlane_add_package name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEPENDS;LIBRARIES")
  set(options DEPENDS ops ${arg_DEPENDS} LIBRARIES ${arg_LIBRARIES})
  set_property(GLOBAL APPEND PROPERTY NUMLANE_PACKAGES ${name})
  if(NOT EMSCRIPTEN)
    numlane_add_target(${name} packages/${name} OBJECT precompiled ${options})
    return()
  endif()
  # Only the headers of the dependencies: their code is in other modules.
  list(TRANSFORM arg_DEPENDS REPLACE ".+" "$<COMPILE_ONLY:\\0>" OUTPUT_VARIABLE headersOnly)
  numlane_add_target(${name} packages/${name} STATIC precompiled_pic
                     DEPENDS $<COMPILE_ONLY:ops> ${headersOnly} LIBRARIES ${arg_LIBRARIES})
  target_compile_options(${name} PRIVATE -fPIC)
  list(TRANSFORM arg_DEPENDS REPLACE ".+" "\"\\0\"")
  list(JOIN arg_DEPENDS ", " dependencies)
  set_property(GLOBAL APPEND PROPERTY NUMLANE_MANIFEST
    "\"${name}\": {\"archive\": \"$<TARGET_FILE:${name}>\", \"dependencies\": [${dependencies}]}")
endfunction()
