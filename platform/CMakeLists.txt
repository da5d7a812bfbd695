# This needs only a C++ compiler, so that the launcher in device/ can be built by itself.
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)
add_library(platform STATIC Cores.cpp Linux.cpp)
target_include_directories(platform PUBLIC ${root})
target_link_libraries(platform PUBLIC pthread ${CMAKE_DL_LIBS})
