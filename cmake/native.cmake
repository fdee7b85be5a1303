# The engine as a native library, and a Catch2 program for each tests/engine/*_test.cpp.

FetchContent_Declare(Catch2 GIT_REPOSITORY https://github.com/catchorg/Catch2 GIT_TAG v3.16.0 GIT_SHALLOW ON
                     FIND_PACKAGE_ARGS 3 HINTS $ENV{TABBOOST_LIBRARIES})
FetchContent_MakeAvailable(Catch2)
find_package(Threads REQUIRED)

add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_compile_options(-include cstdint)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-msse4.2)
endif()
if(TABBOOST_SANITIZE)
  add_compile_options(-fsanitize=${TABBOOST_SANITIZE} -fno-sanitize-recover=all -g1 -O1)
  add_link_options(-fsanitize=${TABBOOST_SANITIZE})
endif()

tabboost_add_unity_library(engine "${ENGINE_SOURCES}")
if(NOT TABBOOST_SANITIZE)
  target_compile_options(engine PRIVATE -O2)
endif()
target_link_libraries(engine PUBLIC Threads::Threads)

file(GLOB tests CONFIGURE_DEPENDS tests/engine/*_test.cpp)
foreach(source ${tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE engine Catch2::Catch2WithMain)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
