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

include(cmake/Dependencies.cmake)

# ---- One library for each folder.

include_directories(${PROJECT_SOURCE_DIR})
include_directories(SYSTEM ${LLVM_INCLUDE_DIR})
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -ffp-contract=off)
if(RCC_PACKAGE_ONLY) # A user's headers may be newer than ours.
  add_compile_options(-Wno-error)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_property(SOURCE runtime/maths/Avx2.cpp PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE runtime/maths/Avx512.cpp PROPERTY COMPILE_OPTIONS -mavx512dq -mfma)
endif()

function(add_folder name kind)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/bridge/embedded/[^/]*$")
  add_library(${name} ${kind} ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_subdirectory(device)
add_folder(support STATIC ${LLVM_LIBRARY})
add_folder(metadata STATIC support)
add_folder(analysis STATIC ${LLVM_LIBRARY})
add_folder(reflection STATIC analysis metadata)
add_folder(passes STATIC ${LLVM_LIBRARY})
add_folder(pragmas STATIC ${CLANG_LIBRARY} ${LLVM_LIBRARY})
add_folder(backend STATIC analysis device metadata passes pragmas support)
add_folder(service STATIC support)
add_folder(runtime STATIC device metadata ${VECTOR_MATHS_LIBRARIES})
add_folder(frontend STATIC support)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_executable(rcc ${driver_sources})
target_link_libraries(rcc PRIVATE backend reflection service ${CMAKE_DL_LIBS})
target_link_options(rcc PRIVATE LINKER:--build-id)
target_compile_definitions(rcc PRIVATE "RCC_VERSION=\"${PROJECT_VERSION}\"")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize") # It finds the XDR routines that R uses only at start-up.
  target_link_libraries(rcc PRIVATE ${R_LIBRARY})
endif()

# The package's library works only with the `rcc` that it was built with.
add_custom_command(OUTPUT generated/CompilerIdentity.inc
                   COMMAND rcc serve --identity >generated/CompilerIdentity.inc DEPENDS rcc)

add_folder(bridge MODULE frontend reflection runtime service ${R_LIBRARY} ${R_BLAS_LIBRARIES})
target_sources(bridge PRIVATE generated/CompilerIdentity.inc)
target_include_directories(bridge PRIVATE ${PROJECT_BINARY_DIR}/generated)
target_include_directories(bridge SYSTEM PRIVATE ${R_INCLUDE_DIR})
target_compile_definitions(bridge PRIVATE "RCC_R_HOME=\"${R_HOME}\"")
# It is never unloaded, because its threads and its compiled code may outlive the namespace.
target_link_options(bridge PRIVATE LINKER:-z,nodelete)
target_link_options(bridge PRIVATE LINKER:--build-id) # The disk cache tells builds apart by it.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # A sanitizer's runtime is in the executable.
  target_link_options(bridge PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(bridge PROPERTIES PREFIX "" OUTPUT_NAME rccjit LIBRARY_OUTPUT_DIRECTORY lib)

# Parsing these headers is most of the time that the compiler and clang-tidy take for a file.
set(common_headers <functional> <map> <memory> <set> <vector> <llvm/ADT/STLExtras.h>
    <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>)
target_precompile_headers(backend PRIVATE ${common_headers} <clang/AST/ASTContext.h>
                          <clang/AST/Attr.h> <clang/AST/Expr.h> <clang/Basic/SourceManager.h>)
target_precompile_headers(passes PRIVATE ${common_headers} <llvm/Analysis/LoopInfo.h>
                          <llvm/Analysis/TargetTransformInfo.h> <llvm/IR/IRBuilder.h>)
target_precompile_headers(analysis PRIVATE ${common_headers} <deque> <llvm/IR/Constants.h>
                          <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h>)
foreach(folder frontend bridge reflection)
  target_precompile_headers(${folder} PRIVATE ${common_headers})
endforeach()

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
set(system_includes ${CLANG_RESOURCE_DIR}/include /usr/local/include
    /usr/include/${CMAKE_LIBRARY_ARCHITECTURE} /usr/include)
list(JOIN system_includes "\",\"" system_includes)
target_compile_definitions(backend PRIVATE "RCC_SYSTEM_INCLUDES=\"${system_includes}\"")

# Ordinary C is compiled as R would compile it.
read_command(r_libraries ${RSCRIPT} --no-init-file -e "cat(c(.Library.site, .Library), sep = '\",\"')")
set_property(SOURCE backend/AnalyzeFiles.cpp backend/Compile.cpp PROPERTY COMPILE_DEFINITIONS
             "RCC_CLANG_RESOURCES=\"${CLANG_RESOURCE_DIR}\"" "RCC_R_INCLUDE=\"${R_INCLUDE_DIR}\""
             "RCC_R_LIBRARIES=\"${r_libraries}\"")

if(RCC_PACKAGE_ONLY)
  return()
endif()

# ---- The `rcc` command, for users. Its headers are inside it, and it finds the rest from where it is.

add_library(embedded-r MODULE bridge/embedded/Embedded.cpp)
target_include_directories(embedded-r SYSTEM PRIVATE ${R_INCLUDE_DIR})
target_compile_definitions(embedded-r PRIVATE "RCC_R_HOME=\"${R_HOME}\"")
target_link_libraries(embedded-r PRIVATE ${R_LIBRARY})
set_target_properties(embedded-r PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY lib/rcc)

set_target_properties(rcc embedded-r PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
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
endif()
