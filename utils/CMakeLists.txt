# What utils/test builds besides the tests. Only the stages that use these ask for them.

add_library(tidy-plugin MODULE EXCLUDE_FROM_ALL tidy/OwnCodeOnly.cpp)
target_precompile_headers(tidy-plugin REUSE_FROM backend)
set_target_properties(tidy-plugin PROPERTIES PREFIX "")

if(EXISTS "${RCC_SECOND_RSCRIPT}")
  add_subdirectory(second-r ${PROJECT_BINARY_DIR}/second-r EXCLUDE_FROM_ALL)
endif()
