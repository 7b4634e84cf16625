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
include(${root}/cmake/layers.cmake)

# Tracing comparisons would slow the runs, and let addresses, which vary, steer them.
add_compile_options(-O1 -gline-tables-only -ffp-contract=off -D_GLIBCXX_ASSERTIONS
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
  -fno-sanitize-coverage=trace-cmp,stack-depth)

add_library(parser_settings INTERFACE)
target_compile_definitions(parser_settings INTERFACE LEAKBOUND_VERSION="0")
target_include_directories(parser_settings INTERFACE ${root}/include ${root}/src)
target_link_libraries(parser_settings
  INTERFACE PkgConfig::leakbound_native fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
# These are compiled one by one, so that the linker can leave out any that needs a higher layer.
file(GLOB sources CONFIGURE_DEPENDS ${root}/src/app/options/*.cpp ${root}/src/present/html/*.cpp)
add_library(parsers STATIC ${sources})
target_link_libraries(parsers PUBLIC parser_settings)
# The layers that hold the parsers, which leaves out every search.
foreach(layer IN ITEMS base model io coding certify table store)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/${layer}/*.cpp)
  add_library(${layer} OBJECT ${sources})
  leakbound_compile_as_one(${layer})
  target_link_libraries(${layer} PRIVATE parser_settings)
  target_sources(parsers PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()

file(GLOB targets CONFIGURE_DEPENDS *.cpp driver/*.cpp)
list(FILTER targets EXCLUDE REGEX "_test[.]cpp$")
add_executable(fuzz ${targets})
leakbound_compile_as_one(fuzz)
target_include_directories(fuzz PRIVATE ${root}/tests)
# The fuzzer is to be led by what the parsers do, and not by the checks on them.
target_compile_options(fuzz PRIVATE -fno-sanitize=fuzzer-no-link)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz PRIVATE parsers)
