# `lit build/test` runs the lit suites, and build/bin/rcc-unit-tests the unit tests.
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

find_package(GTest REQUIRED)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.cpp)
add_executable(rcc-unit-tests ${unit_tests})
target_link_libraries(rcc-unit-tests
  PRIVATE backend frontend reflection runtime support GTest::gtest_main)
target_compile_definitions(rcc-unit-tests
  PRIVATE "RCC_FIXTURES=\"${CMAKE_CURRENT_SOURCE_DIR}/fixtures\"")

add_executable(rcc-opt tools/rcc-opt.cpp)
target_link_libraries(rcc-opt PRIVATE frontend)
