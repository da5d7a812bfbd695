cmake_minimum_required(VERSION 3.25)
project(rcc VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

option(RCC_BUILD_TESTS "Build the unit tests and configure the lit suites" OFF)
option(RCC_PACKAGE_ONLY "Build only what the R package installs, and let warnings pass" OFF)
set(RCC_SECOND_RSCRIPT "" CACHE FILEPATH "Another R, for which the target second-r builds")

include(cmake/Bridge.cmake)
include(cmake/Dependencies.cmake)

# ---- One library for each folder.

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIR})
add_compile_options(-fno-fast-math -ffp-contract=off) # Whatever a user's flags say.
if(RCC_PACKAGE_ONLY) # A failed assertion would end R.
  add_compile_definitions(NDEBUG)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND NOT RCC_PACKAGE_ONLY)
  add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
  add_compile_options(-Wno-pass-failed) # A recent libstdc++ asks for loops to be unrolled.
else() # The code is kept free of warnings for one compiler.
  add_compile_options(-Wno-attributes -Wno-psabi)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_property(SOURCE runtime/maths/Avx2.cpp PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE runtime/maths/Avx512.cpp PROPERTY COMPILE_OPTIONS -mavx512dq -mfma)
endif()

function(add_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_subdirectory(platform)
add_subdirectory(device)
add_folder(support platform ${LLVM_LIBRARY})
add_folder(metadata support)
add_folder(analysis ${LLVM_LIBRARY})
add_folder(reflection analysis metadata)
add_folder(passes ${LLVM_LIBRARY})
add_folder(pragmas ${CLANG_LIBRARY} ${LLVM_LIBRARY})
add_folder(backend analysis device metadata passes pragmas support)
add_folder(service support)
add_folder(runtime device metadata)
add_folder(frontend support)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(rcc ${driver_sources})
target_link_libraries(rcc PRIVATE backend reflection service ${CMAKE_DL_LIBS})
target_link_options(rcc PRIVATE LINKER:--build-id)
target_compile_definitions(rcc PRIVATE "RCC_VERSION=\"${PROJECT_VERSION}\"")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize") # It finds the XDR routines that R uses only at start-up.
  target_link_libraries(rcc PRIVATE ${R_LIBRARY})
endif()

# The package's library works only with the `rcc` that it was built with.
add_custom_command(OUTPUT generated/CompilerIdentity.cpp
                   COMMAND rcc serve --identity >generated/CompilerIdentity.cpp DEPENDS rcc)
add_library(compiler-identity STATIC generated/CompilerIdentity.cpp)
add_bridge(bridge)

# Parsing these headers is most of the time that the compiler and clang-tidy take for a file.
set(common_headers <algorithm> <array> <atomic> <bit> <chrono> <cmath> <deque> <functional> <list>
    <map> <memory> <optional> <set> <variant> <vector> <llvm/ADT/DenseMap.h> <llvm/ADT/STLExtras.h>
    <llvm/ADT/SetVector.h> <llvm/ADT/SmallPtrSet.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringMap.h>
    <llvm/Support/Error.h>)
target_precompile_headers(support PRIVATE ${common_headers})
target_precompile_headers(rcc PRIVATE ${common_headers})
target_precompile_headers(backend PRIVATE ${common_headers} <clang/AST/ASTContext.h>
                          <clang/AST/Attr.h> <clang/AST/Expr.h> <clang/Basic/SourceManager.h>
                          <llvm/IR/Module.h>)
target_precompile_headers(passes PRIVATE ${common_headers} <llvm/Analysis/LoopInfo.h>
                          <llvm/Analysis/TargetTransformInfo.h> <llvm/IR/IRBuilder.h>)
target_precompile_headers(analysis PRIVATE ${common_headers} <llvm/IR/Constants.h>
                          <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
foreach(folder frontend reflection runtime service)
  target_precompile_headers(${folder} REUSE_FROM support)
endforeach()
target_precompile_headers(metadata REUSE_FROM analysis)
target_precompile_headers(pragmas REUSE_FROM backend)
file(GLOB vector_maths CONFIGURE_DEPENDS runtime/maths/*.cpp) # Some are for other instructions.
set_property(SOURCE ${vector_maths} PROPERTY SKIP_PRECOMPILE_HEADERS ON)

file(GLOB runtime_headers CONFIGURE_DEPENDS rt_headers/*.h)
add_custom_command(
  OUTPUT generated/RuntimeHeaders.inc
  COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${PROJECT_SOURCE_DIR}/rt_headers
          -DOUTPUT=generated/RuntimeHeaders.inc -P ${PROJECT_SOURCE_DIR}/cmake/EmbedHeaders.cmake
  DEPENDS ${runtime_headers} cmake/EmbedHeaders.cmake
  VERBATIM)
target_sources(backend PRIVATE generated/RuntimeHeaders.inc)
target_include_directories(backend PRIVATE ${PROJECT_BINARY_DIR}/generated)

# Hand-written kernels may include the C library's headers.
read_command(CLANG_RESOURCE_DIR ${LLVM_TOOLS_DIR}/clang -print-resource-dir)
set(library_includes ${CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES})
list(FILTER library_includes EXCLUDE REGEX "/(gcc|clang)/")
set(RCC_C_INCLUDES "${library_includes}" CACHE STRING "Where the C library's headers are")
set(system_includes ${CLANG_RESOURCE_DIR}/include ${RCC_C_INCLUDES})
list(JOIN system_includes "\",\"" system_includes)

# Ordinary C is compiled as R would compile it.
read_command(r_libraries ${RSCRIPT} --no-init-file -e "cat(c(.Library.site, .Library), sep = '\",\"')")
set_property(SOURCE backend/AnalyzeFiles.cpp backend/Compile.cpp PROPERTY COMPILE_DEFINITIONS
             "RCC_CLANG_RESOURCES=\"${CLANG_RESOURCE_DIR}\"" "RCC_R_INCLUDE=\"${R_INCLUDE_DIR}\""
             "RCC_R_LIBRARIES=\"${r_libraries}\"" "RCC_SYSTEM_INCLUDES=\"${system_includes}\"")

if(RCC_PACKAGE_ONLY)
  return()
endif()

# ---- Installing `rcc`. Its headers are inside it, and it finds the rest from where it is.

add_embedded_r(embedded-r)
set_target_properties(rcc embedded-r PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# That leaves out what is inside the project, as conda-forge's R is.
cmake_path(GET R_LIBRARY PARENT_PATH r_library_dir)
set_target_properties(embedded-r PROPERTIES INSTALL_RPATH "${r_library_dir}")
install(TARGETS rcc DESTINATION bin)
install(TARGETS embedded-r DESTINATION lib/rcc)
install(CODE "
  set(library \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/rcc/library\")
  set(ENV{RCC_BUILD_DIR} [[${PROJECT_BINARY_DIR}]])
  file(MAKE_DIRECTORY \"\${library}\")
  execute_process(COMMAND [[${R_HOME}/bin/R]] CMD INSTALL \"--library=\${library}\"
                          [[${PROJECT_SOURCE_DIR}/rpkg]] COMMAND_ERROR_IS_FATAL ANY)")

if(RCC_BUILD_TESTS)
  add_subdirectory(test)
  add_subdirectory(utils)
  target_precompile_headers(rcc-unit-tests PRIVATE ${common_headers} <random> <gtest/gtest.h>)
endif()
