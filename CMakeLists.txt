cmake_minimum_required(VERSION 3.22)
include(cmake/leakbound-missing.cmake)
include(cmake/tools.cmake)
# The one place that holds the version: pyproject.toml reads this line.
project(leakbound VERSION 0.1.0 LANGUAGES CXX)

option(LEAKBOUND_COMMAND "Build the command" ${PROJECT_IS_TOP_LEVEL})
option(LEAKBOUND_INSTALL "Install the library and its CMake package" ${PROJECT_IS_TOP_LEVEL})
option(LEAKBOUND_QUICK_START "Link the command so that it loads fewer shared libraries" ON)
option(LEAKBOUND_TESTS "Build the tests and benchmarks" OFF)
option(LEAKBOUND_PYTHON "Build the Python package" OFF)
option(LEAKBOUND_WERROR "Treat warnings as errors" OFF)
set(LEAKBOUND_SANITIZE OFF CACHE STRING "Build with sanitizers: address (ASan and UBSan) or thread")
set_property(CACHE LEAKBOUND_SANITIZE PROPERTY STRINGS OFF address thread)

# Inside another project, these are that project's to choose.
if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# The error bounds in the code assume IEEE arithmetic, whatever CXXFLAGS or a parent project asks
# for, and that the compiler does not fuse multiplications and additions.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(inherited_options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${inherited_options}" MATCHES "-Ofast|-math")
  add_compile_options(-fno-fast-math)
endif()
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow)
if(LEAKBOUND_WERROR)
  add_compile_options(-Werror)
endif()
string(TOLOWER "${LEAKBOUND_SANITIZE}" sanitizer)
if(sanitizer MATCHES "^(address|on|true|yes|1)$")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
elseif(sanitizer STREQUAL "thread")
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(LEAKBOUND_SANITIZE)
  message(FATAL_ERROR "LEAKBOUND_SANITIZE is '${LEAKBOUND_SANITIZE}'; use address, thread or OFF.")
endif()

if(LEAKBOUND_COMMAND OR LEAKBOUND_PYTHON)
  set(needs_commands ON)
else()
  set(needs_commands OFF)
endif()
include(cmake/dependencies.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(leakbound ${library_sources})
add_library(leakbound::leakbound ALIAS leakbound)
target_compile_features(leakbound PUBLIC cxx_std_20)
# A minor version keeps the API but may add fields to its structs. The shared library's name changes
# with it, so that a program already built goes on loading the one whose layouts it knows.
set_target_properties(leakbound PROPERTIES DEFINE_SYMBOL ""
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_include_directories(leakbound
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
# Users of the installed library do not need the header-only ones.
target_link_libraries(leakbound PRIVATE
  $<BUILD_INTERFACE:Eigen3::Eigen> PkgConfig::leakbound_native fmt::fmt
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)
# Code that can go into a shared object, such as the Python module, and still be inlined.
function(make_embeddable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()
make_embeddable(leakbound)
set_source_files_properties(src/version.cpp
  PROPERTIES COMPILE_DEFINITIONS LEAKBOUND_VERSION="${PROJECT_VERSION}")

# What the command, the tests and the benchmarks need in order to reach behind the public API.
add_library(leakbound_internals INTERFACE)
target_include_directories(leakbound_internals INTERFACE src)
target_link_libraries(leakbound_internals
  INTERFACE leakbound PkgConfig::leakbound_native fmt::fmt nlohmann_json::nlohmann_json)

if(needs_commands)
  add_subdirectory(cli)
endif()
if(LEAKBOUND_PYTHON)
  add_subdirectory(python)
endif()
if(LEAKBOUND_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
if(LEAKBOUND_INSTALL)
  include(cmake/install.cmake)
endif()
