include(FetchContent)

# Puts one header-only library on the include path: from the toolchain, or else from its repository.
# Only its own directory is linked, because the toolchain's include directory also holds the host's headers.
function(tabboost_add_header_library name repository tag)
  set(headers "$ENV{TABBOOST_LIBRARIES}/include/${name}")
  if(NOT DEFINED ENV{TABBOOST_LIBRARIES})
    FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository} GIT_TAG ${tag}
                         GIT_SHALLOW ON SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(${name})
    set(headers "${${name}_SOURCE_DIR}/include/${name}")
  endif()
  file(CREATE_LINK "${headers}" "${CMAKE_BINARY_DIR}/include/${name}" SYMBOLIC)
endfunction()

file(MAKE_DIRECTORY "${CMAKE_BINARY_DIR}/include")
include_directories(SYSTEM "${CMAKE_BINARY_DIR}/include")
tabboost_add_header_library(xsimd xtensor-stack/xsimd 14.2.0)
tabboost_add_header_library(fast_float fastfloat/fast_float v8.1.0)
tabboost_add_header_library(nlohmann nlohmann/json v3.12.0)
