# One test program per folder, so that a change relinks little.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_sources REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_include_directories(${folder}_test PRIVATE .)
  # Optimising the tests fully would only lengthen the build.
  target_compile_options(${folder}_test PRIVATE -O1)
  target_compile_definitions(${folder}_test
    PRIVATE LEAKBOUND_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${folder}_test PRIVATE leakbound_internals GTest::gtest_main)
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()

target_link_libraries(fuzz_test PRIVATE leakbound_commands)
# scripts/fuzz links this with Clang. Here it gets the warnings and the lints.
add_library(fuzz_driver OBJECT fuzz/driver/libfuzzer.cpp)
target_include_directories(fuzz_driver PRIVATE .)
target_link_libraries(fuzz_driver PRIVATE leakbound_internals)

# The example of docs/library.md, built against the public API alone.
add_executable(release_example ${PROJECT_SOURCE_DIR}/examples/release.cpp)
target_link_libraries(release_example PRIVATE leakbound::leakbound)
add_test(NAME example COMMAND release_example ${PROJECT_SOURCE_DIR}/examples/staff.csv released.csv)
set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "Released 2000 rows, keeping 2.18")

add_subdirectory(faults)
