# Optimising the tests would take longer than it saves. GoogleTest records the name of each file,
# which must not depend on the clone if a compiler's cache is to serve another.
add_compile_options(-O0 -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

# The helpers that the tests and the benchmarks share, and the tests' precompiled header.
add_library(test_support STATIC support/files.cpp)
set_source_files_properties(support/files.cpp
  PROPERTIES COMPILE_DEFINITIONS LEAKBOUND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC leakbound_internals GTest::gtest)
target_precompile_headers(test_support PRIVATE <algorithm> <cmath> <filesystem> <fstream> <map>
  <random> <set> <thread> <fmt/format.h> <gtest/gtest.h> <leakbound/audit.h>
  <leakbound/mechanism.h> <leakbound/table.h>)

# One test program per folder, so that a change relinks little.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  leakbound_compile_as_one(${folder}_test)
  target_link_libraries(${folder}_test PRIVATE test_support GTest::gtest_main)
  target_precompile_headers(${folder}_test REUSE_FROM test_support)
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()

# scripts/fuzz links this with Clang. Here it gets the warnings and the lints.
add_library(fuzz_driver OBJECT fuzz/driver/libfuzzer.cpp)
target_link_libraries(fuzz_driver PRIVATE test_support)

# The example of docs/library.md, built against the public API alone.
add_executable(release_example ${PROJECT_SOURCE_DIR}/examples/release.cpp)
target_link_libraries(release_example PRIVATE leakbound::leakbound)
add_test(NAME example COMMAND release_example ${PROJECT_SOURCE_DIR}/examples/staff.csv released.csv)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "Released 2000 rows, keeping 2.18")

add_subdirectory(faults)
