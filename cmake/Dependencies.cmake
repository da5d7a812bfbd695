# Finds what rcc is built on. Whatever is missing is named in one message, with its Debian package.

function(read_command variable)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE
                  COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

set(missing_parts "")
set(missing_packages "")
macro(require found part package)
  if(NOT ${found})
    list(APPEND missing_parts "${part}")
    list(APPEND missing_packages ${package})
  endif()
endmacro()

function(is_llvm_22 result program)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version)
  if(NOT version MATCHES "^22[.]")
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

find_program(LLVM_CONFIG NAMES llvm-config-22 llvm-config VALIDATOR is_llvm_22)
if(LLVM_CONFIG)
  read_command(LLVM_INCLUDE_DIR ${LLVM_CONFIG} --includedir)
  read_command(LLVM_LIBRARY_DIR ${LLVM_CONFIG} --libdir)
  read_command(LLVM_TOOLS_DIR ${LLVM_CONFIG} --bindir)
  find_path(LLVM_HEADERS llvm/IR/Module.h PATHS ${LLVM_INCLUDE_DIR} NO_DEFAULT_PATH)
  find_path(CLANG_HEADERS clang/AST/ASTConsumer.h PATHS ${LLVM_INCLUDE_DIR} NO_DEFAULT_PATH)
  find_library(LLVM_LIBRARY NAMES LLVM LLVM-22 PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
  find_library(CLANG_LIBRARY clang-cpp PATHS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
endif()
require(LLVM_HEADERS "LLVM 22's headers" llvm-22-dev)
require(LLVM_LIBRARY "LLVM 22's shared library" llvm-22-dev)
require(CLANG_HEADERS "Clang 22's headers" libclang-22-dev)
require(CLANG_LIBRARY "Clang 22's C++ library" libclang-cpp22-dev)

# An LLVM that GCC has built has symbols that are unique in a process, whatever their version. An
# OpenCL driver with another LLVM would use them and crash. So R's process then gets a private copy.
if(LLVM_LIBRARY AND LLVM_HEADERS)
  execute_process(COMMAND ${LLVM_TOOLS_DIR}/llvm-nm -D ${LLVM_LIBRARY} COMMAND grep -c " u _ZZN4llvm"
                  OUTPUT_VARIABLE unique_symbols OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(unique_symbols)
  read_command(archives ${LLVM_CONFIG} --link-static --libfiles orcjit native passes irreader)
  separate_arguments(archives UNIX_COMMAND "${archives}")
  add_library(private-llvm INTERFACE)
  target_link_libraries(private-llvm INTERFACE ${archives} -L${LLVM_LIBRARY_DIR} -l:libz.so.1
                        -l:libzstd.so.1 rt -Wl,--exclude-libs,ALL -Wl,-rpath,${LLVM_LIBRARY_DIR})
  set(LLVM_LIBRARY "$<IF:$<BOOL:$<TARGET_PROPERTY:RUNS_INSIDE_R>>,private-llvm,${LLVM_LIBRARY}>")
endif()

find_path(OPENCL_INCLUDE_DIR CL/cl.h)
require(OPENCL_INCLUDE_DIR "OpenCL's headers" opencl-c-headers)

find_program(RSCRIPT Rscript)
if(RSCRIPT)
  find_r(${RSCRIPT})
  include(CheckLinkerFlag)
  unset(BLAS_LINKS CACHE)
  check_linker_flag(C "${R_BLAS_LIBRARIES}" BLAS_LINKS)
  require(BLAS_LINKS "R's BLAS (${blas_flags})" libblas-dev)
endif()
require(RSCRIPT R r-base-core)
if(NOT RCC_PACKAGE_ONLY) # The `rcc` command starts R inside itself.
  require(R_LIBRARY "R, as a shared library" r-base-core)
endif()

if(missing_parts)
  list(REMOVE_DUPLICATES missing_packages)
  list(JOIN missing_parts "\n    " missing_parts)
  list(JOIN missing_packages " " missing_packages)
  message(FATAL_ERROR "rcc needs these, which were not found:\n    ${missing_parts}\n"
                      "On Debian:\n    apt-get install ${missing_packages}")
endif()
