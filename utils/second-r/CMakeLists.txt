# A copy of the build's layout for the R of RCC_SECOND_RSCRIPT. See `setup` in this folder.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF) # clang-tidy would read each file twice.
find_r(${RCC_SECOND_RSCRIPT})
add_bridge(second-bridge)
add_embedded_r(second-embedded-r)

add_library(removed-api MODULE RemovedApi.c)
target_link_libraries(removed-api PRIVATE ${R_LIBRARY})
set_target_properties(removed-api PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY lib)

add_custom_target(second-r ${CMAKE_COMMAND} -E copy_if_different $<TARGET_FILE:rcc> bin/rcc VERBATIM)
add_dependencies(second-r second-bridge second-embedded-r removed-api)
