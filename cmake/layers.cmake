# Defines how one folder of src/, a layer, becomes one target.

option(LEAKBOUND_UNITY "Compile each layer as one translation unit, which is quicker" ON)

# Code that can go into a shared object, such as the Python module, and still be inlined.
function(leakbound_make_embeddable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
endfunction()

# Lets `target` include the private headers of these layers and of no other. Its include path is a
# folder that holds a link to each of them, so an include of any other layer is not found.
function(leakbound_show_layers target)
  set(folder ${PROJECT_BINARY_DIR}/visible/${target}/src)
  file(GLOB links RELATIVE ${folder} ${folder}/*)
  foreach(link IN LISTS links)
    if(NOT link IN_LIST ARGN)
      file(REMOVE ${folder}/${link})
    endif()
  endforeach()
  file(MAKE_DIRECTORY ${folder})
  foreach(layer IN LISTS ARGN)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${layer} ${folder}/${layer} SYMBOLIC)
  endforeach()
  target_include_directories(${target} PRIVATE ${folder} ${PROJECT_SOURCE_DIR}/include)
endfunction()

# Compiles the sources of `target` as one translation unit, because parsing the same headers and
# instantiating the same templates again for each small file took most of the build. Names in
# unnamed namespaces must therefore differ within a target.
function(leakbound_compile_as_one target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${LEAKBOUND_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    # Highway compiles a file once for each instruction set by including it again.
    file(STRINGS ${source} includes_itself REGEX "^#define HWY_TARGET_INCLUDE")
    if(includes_itself)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endfunction()

# Replaces the -O3 that CMake gives a release build. A level that the user chose is left alone.
function(leakbound_optimise target level)
  get_directory_property(inherited COMPILE_OPTIONS)
  if(CMAKE_CXX_FLAGS_RELEASE STREQUAL "-O3 -DNDEBUG"
      AND NOT " ${CMAKE_CXX_FLAGS};${inherited}" MATCHES "[ ;:]-O")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
  endif()
endfunction()

# For code in which little time is spent, where more would only lengthen the build. With a
# sanitizer's checks in it, even -O1 is slow to compile.
function(leakbound_optimise_lightly target)
  if(LEAKBOUND_SANITIZE)
    target_compile_options(${target} PRIVATE -O0)
  else()
    leakbound_optimise(${target} -O1)
  endif()
endfunction()

# leakbound_add_layer(NAME [USES layer...] [LIGHTLY_OPTIMISED])
# A layer may also use all that its USES may use.
function(leakbound_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer LIGHTLY_OPTIMISED "" USES)
  set(visible ${name})
  foreach(used IN LISTS layer_USES)
    get_target_property(inherited leakbound_${used} LEAKBOUND_VISIBLE_LAYERS)
    list(APPEND visible ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES visible)

  set(target leakbound_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${target} OBJECT ${sources})
  set_target_properties(${target} PROPERTIES LEAKBOUND_VISIBLE_LAYERS "${visible}")
  target_link_libraries(${target} PRIVATE
    Eigen3::Eigen PkgConfig::leakbound_native fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
  leakbound_show_layers(${target} ${visible})
  leakbound_compile_as_one(${target})
  leakbound_make_embeddable(${target})
  if(layer_LIGHTLY_OPTIMISED)
    leakbound_optimise_lightly(${target})
  endif()
  target_sources(leakbound PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()
