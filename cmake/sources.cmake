# The engine's sources, for every target.

get_filename_component(ENGINE_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/../engine" ABSOLUTE)
include_directories(${ENGINE_DIRECTORY} ${CMAKE_BINARY_DIR}/generated)

file(GLOB_RECURSE ENGINE_SOURCES CONFIGURE_DEPENDS ${ENGINE_DIRECTORY}/*.cpp)
list(FILTER ENGINE_SOURCES EXCLUDE REGEX "/engine/wasm/")

# Each runtime file NAME.EXT of the source exports becomes embedded/NAME_EXT.h, which is one string literal.
file(GLOB runtime_files CONFIGURE_DEPENDS ${ENGINE_DIRECTORY}/formats/export/runtime/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime_files})
foreach(path ${runtime_files})
  if(IS_DIRECTORY ${path})
    continue()
  endif()
  get_filename_component(name ${path} NAME)
  string(REPLACE "." "_" name ${name})
  file(READ ${path} content)
  file(CONFIGURE OUTPUT generated/embedded/${name}.h CONTENT "R\"embedded(@content@)embedded\"\n" @ONLY)
endforeach()

# Parsing headers and instantiating their templates takes most of a file's compile time, so each group below is one
# unity source. File-local names must therefore be distinct within a group.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ENGINE_SOURCES})
foreach(source ${ENGINE_SOURCES})
  file(RELATIVE_PATH path ${ENGINE_DIRECTORY} ${source})
  if(path MATCHES "^(text|api/inspect|formats/import|formats/export)/")
    set(group modules)
    list(APPEND ON_DEMAND_SOURCES ${source})
  elseif(path MATCHES "^(base|data|transform|model|loss|features|grow|boost|explain)/")
    set(group core)
  else()
    set(group training)
  endif()
  file(STRINGS ${source} kernels REGEX "TABBOOST_KERNEL" LIMIT_COUNT 1)
  if(kernels)
    list(APPEND KERNEL_SOURCES ${source})
  endif()
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
endforeach()

# A static library of `sources`, compiled as unity sources.
function(tabboost_add_unity_library name sources)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()
