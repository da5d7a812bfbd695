# The launcher needs only a C++ compiler and OpenCL's headers. To build and test it alone:
#
#   cmake -S device -B build/launcher && cmake --build build/launcher
#   build/launcher/rcc-launcher-tests
cmake_minimum_required(VERSION 3.25)
if(NOT PROJECT_NAME)
  project(rcc-launcher LANGUAGES CXX)
  set(CMAKE_CXX_STANDARD 20)
  set(RCC_BUILD_TESTS ON)
  add_subdirectory(../platform platform)
endif()
cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH root)

find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(device STATIC ${sources})
target_include_directories(device SYSTEM PUBLIC ${OPENCL_INCLUDE_DIR})
target_link_libraries(device PUBLIC platform)

if(RCC_BUILD_TESTS)
  find_package(GTest REQUIRED)
  add_executable(rcc-launcher-tests ${root}/test/launcher/LauncherTest.cpp)
  target_link_libraries(rcc-launcher-tests PRIVATE device GTest::gtest_main)
  target_compile_definitions(rcc-launcher-tests PRIVATE "RCC_FIXTURES=\"${root}/test/fixtures\"")
endif()
