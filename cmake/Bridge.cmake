# The only parts that depend on the version of R. They are built for one R, and in the tests for a
# second one too, over the same libraries and the same `rcc`.

# Sets R_HOME, R_INCLUDE_DIR, R_LIBRARY and R_BLAS_LIBRARIES for the R of `rscript`.
macro(find_r rscript)
  read_command(R_HOME ${rscript} --vanilla -e "cat(R.home())")
  read_command(R_INCLUDE_DIR ${rscript} --vanilla -e "cat(R.home('include'))")
  set(R_LIBRARY NOTFOUND)
  find_library(R_LIBRARY R PATHS ${R_HOME}/lib NO_DEFAULT_PATH NO_CACHE)
  # The BLAS that R itself calls, which may be beside R.
  read_command(blas_flags ${R_HOME}/bin/R CMD config BLAS_LIBS)
  read_command(linker_flags ${R_HOME}/bin/R CMD config LDFLAGS)
  separate_arguments(R_BLAS_LIBRARIES UNIX_COMMAND "${linker_flags} ${blas_flags}")
  list(FILTER R_BLAS_LIBRARIES INCLUDE REGEX "^(-[Ll]|/)")
endmacro()

function(use_r target)
  target_include_directories(${target} SYSTEM PRIVATE ${R_INCLUDE_DIR})
  target_compile_definitions(${target} PRIVATE "RCC_R_HOME=\"${R_HOME}\"")
  if(R_LIBRARY) # Otherwise R's routines are in the executable.
    target_link_libraries(${target} PRIVATE ${R_LIBRARY})
  endif()
endfunction()

# lib/rccjit.so, the R package's library.
function(add_bridge target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/bridge/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/bridge/embedded/[^/]*$")
  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE compiler-identity frontend reflection runtime service)
  use_r(${target})
  target_link_libraries(${target} PRIVATE ${R_BLAS_LIBRARIES})
  target_precompile_headers(${target} REUSE_FROM support)
  # It is never unloaded, because its threads and its compiled code may outlive the namespace.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
  if(R_LIBRARY AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize") # So is a sanitizer's runtime.
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME rccjit RUNS_INSIDE_R ON
                        LIBRARY_OUTPUT_DIRECTORY lib)
endfunction()

# lib/rcc/embedded-r.so, with which the `rcc` command starts R.
function(add_embedded_r target)
  add_library(${target} MODULE "${PROJECT_SOURCE_DIR}/bridge/embedded/Embedded.cpp")
  use_r(${target})
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME embedded-r
                        LIBRARY_OUTPUT_DIRECTORY lib/rcc)
endfunction()
