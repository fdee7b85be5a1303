# The model loaders under libFuzzer and the sanitizers. tests/full/fuzz.test.ts builds and runs it.
cmake_minimum_required(VERSION 3.24)
project(tabboost-fuzz CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(../../cmake/libraries.cmake)
include(../../cmake/sources.cmake)

set(SANITIZERS -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(${SANITIZERS} -O1 -g1 -D_GLIBCXX_ASSERTIONS -include cstdint)
add_link_options(${SANITIZERS} -pthread)

list(FILTER ENGINE_SOURCES INCLUDE REGEX "/engine/(base|data|transform|model|explain|formats)/")
tabboost_add_unity_library(model_loaders "${ENGINE_SOURCES}")
add_executable(loader_fuzz loader_fuzz.cpp)
target_link_libraries(loader_fuzz PRIVATE model_loaders)
