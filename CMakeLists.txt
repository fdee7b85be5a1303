cmake_minimum_required(VERSION 3.24)
project(tabboost CXX)

option(TABBOOST_QUICK "Link Wasm without Binaryen, and keep function names" OFF)
set(TABBOOST_SANITIZE "" CACHE STRING "Sanitizers for the native build, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No fused multiply-add and no fast math: every build must give the same model bytes.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
include(cmake/libraries.cmake)
include(cmake/sources.cmake)

if(EMSCRIPTEN)
  include(cmake/wasm.cmake)
else()
  enable_testing()
  include(cmake/native.cmake)
endif()
