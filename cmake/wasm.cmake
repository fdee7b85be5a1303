# Each module becomes NAME.wasm, its glue NAME.js and its types NAME.d.ts, which the package's build picks up.

add_compile_options(-Oz -flto -DNDEBUG -msimd128 -fwasm-exceptions)
add_link_options(
  -fwasm-exceptions -lembind --no-entry -Wno-version-check
  -sMODULARIZE -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0 -sWASM_BIGINT -sAUTO_NATIVE_LIBRARIES=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)

if(TABBOOST_QUICK)
  add_link_options(-O1 -g2)
else()
  # V8 optimizes a function sooner and more slowly the larger it is, on cores that training needs. So only
  # small functions are inlined into their one caller. LLVM adds 15,000 to its threshold for those.
  add_link_options(-Oz -Wl,-mllvm,-inline-threshold=-14500
                   -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=100,--always-inline-max-function-size=8)
endif()

# The engine as a static library, from which each module links what it uses. Further arguments are compiler flags.
function(tabboost_add_engine_library name sources)
  set(setup_sources ${sources})
  list(REMOVE_ITEM setup_sources ${KERNEL_SOURCES})
  list(REMOVE_ITEM sources ${setup_sources})
  tabboost_add_unity_library(${name} "${setup_sources}")
  tabboost_add_unity_library(${name}-kernels "${sources}")
  target_link_libraries(${name} PUBLIC ${name}-kernels)
  target_compile_options(${name}-kernels PUBLIC ${ARGN})
  # To keep the download small, only the files that hold a kernel are compiled for speed, with less inlining than usual.
  target_compile_options(${name}-kernels PRIVATE -O3 -mllvm -inline-threshold=60)
endfunction()

tabboost_add_engine_library(library-single "${ENGINE_SOURCES}")
list(REMOVE_ITEM ENGINE_SOURCES ${ON_DEMAND_SOURCES})
tabboost_add_engine_library(library-threads "${ENGINE_SOURCES}" -pthread)

# The pinned toolchain has no prebuilt libc or libc++. Any other Emscripten supplies its own.
if(DEFINED ENV{TABBOOST_LIBRARIES})
  set(script ${CMAKE_CURRENT_LIST_DIR}/build_system_libraries.py)
  set(system_libraries_stamp ${CMAKE_BINARY_DIR}/system-libraries.stamp)
  add_custom_command(OUTPUT ${system_libraries_stamp} DEPENDS ${script} COMMENT "Building libc and libc++"
    COMMAND ${CMAKE_COMMAND} -E env --unset=EM_COMPILER_WRAPPER python3 ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${system_libraries_stamp})
endif()
add_custom_target(system-libraries DEPENDS ${system_libraries_stamp})

# A module of the bindings in `directory`.
function(tabboost_add_module name directory library)
  file(GLOB bindings CONFIGURE_DEPENDS ${ENGINE_DIRECTORY}/${directory}/*.cpp)
  add_executable(${name} ${bindings})
  target_link_libraries(${name} PRIVATE ${library})
  add_dependencies(${name} system-libraries)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  if(NOT name STREQUAL engine-single)
    target_link_options(${name} PRIVATE --emit-tsd=${name}.d.ts)
  endif()
endfunction()

find_program(WASM_OPT wasm-opt HINTS ${EMSCRIPTEN_ROOT_PATH}/../bin REQUIRED)
set(features simd threads exception-handling bulk-memory sign-ext mutable-globals nontrapping-float-to-int multivalue
             reference-types)
list(TRANSFORM features PREPEND --enable-)

foreach(variant threads single)
  set(name engine-${variant})
  tabboost_add_module(${name} wasm library-${variant})
  target_link_options(${name} PRIVATE -sENVIRONMENT=worker,node -sIMPORTED_MEMORY -sINITIAL_MEMORY=16MB
                                      -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory)
  if(NOT TABBOOST_QUICK)
    # Sorted by name, a template's instantiations are adjacent, and the module compresses 2% smaller.
    target_link_options(${name} PRIVATE --profiling-funcs)
    add_custom_command(TARGET ${name} POST_BUILD
      COMMAND ${WASM_OPT} ${features} --reorder-functions-by-name --strip-debug ${name}.wasm -o ${name}.wasm)
  endif()
endforeach()
set_target_properties(engine-single PROPERTIES EXCLUDE_FROM_ALL ${TABBOOST_QUICK})
target_link_options(engine-threads PRIVATE -pthread -Wno-pthreads-mem-growth -sDEFAULT_PTHREAD_STACK_SIZE=1MB
                                           --post-js=${CMAKE_CURRENT_LIST_DIR}/expose-pthread.js)

# Each directory of engine/wasm is an unthreaded module that is loaded on demand, in browsers and in Node.
file(GLOB module_sources CONFIGURE_DEPENDS RELATIVE ${ENGINE_DIRECTORY}/wasm ${ENGINE_DIRECTORY}/wasm/*/*.cpp)
list(TRANSFORM module_sources REPLACE "/.*" "" OUTPUT_VARIABLE module_names)
list(REMOVE_DUPLICATES module_names)
foreach(name ${module_names})
  tabboost_add_module(${name} wasm/${name} library-single)
  target_link_options(${name} PRIVATE -sENVIRONMENT=web -sINCOMING_MODULE_JS_API=instantiateWasm)
endforeach()
target_link_options(predict PRIVATE -sMALLOC=emmalloc -sINITIAL_MEMORY=2MB -sSTACK_SIZE=256KB)
