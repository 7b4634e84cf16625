# The parsers under libFuzzer, ASan and UBSan: a project of its own, which scripts/fuzz builds with
# Clang. The tests' usual build runs the same targets on their seeds, as fuzz_test.
cmake_minimum_required(VERSION 3.22)
cmake_path(SET root NORMALIZE ${CMAKE_CURRENT_SOURCE_DIR}/../..)
include(${root}/cmake/leakbound-missing.cmake)
project(leakbound_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
leakbound_find_linked_libraries()
leakbound_find_package(nlohmann_json 3.11 nlohmann-json3-dev)
leakbound_stop_if_missing()

# Tracing comparisons would slow the runs, and let addresses, which vary, steer them.
add_compile_options(-O1 -gline-tables-only -ffp-contract=off -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  -fno-sanitize-coverage=trace-cmp,stack-depth)

# What the parsers need, which leaves out every search.
set(patterns base/* coding/* table/* certify/* info/matrix* release/*json* release/key_record
  release/mechanism* release/secret_key release/codebook release/random audit/codebook_reader report/markup)
list(TRANSFORM patterns REPLACE "(.+)" "${root}/src/\\1.cpp")
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(parsers STATIC ${sources}
  ${root}/cli/arguments.cpp ${root}/cli/coding_flags.cpp ${root}/cli/cost_table.cpp
  ${root}/cli/table_flags.cpp)
# Most of this one needs the whole program, and the linker must be free to drop it.
set_source_files_properties(${root}/cli/table_flags.cpp
  PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-ffunction-sections;-fdata-sections")
target_include_directories(parsers PUBLIC ${root}/include ${root}/src)
target_link_libraries(parsers
  PUBLIC PkgConfig::leakbound_native fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)

file(GLOB targets CONFIGURE_DEPENDS *.cpp driver/*.cpp)
list(FILTER targets EXCLUDE REGEX "_test[.]cpp$")
add_executable(fuzz ${targets})
target_include_directories(fuzz PRIVATE ${root}/cli ${root}/tests)
target_compile_definitions(fuzz PRIVATE LEAKBOUND_SOURCE_DIR="${root}")
# The fuzzer is to be led by what the parsers do, and not by the checks on them.
target_compile_options(fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined LINKER:--gc-sections)
target_link_libraries(fuzz PRIVATE parsers)
