# Loading shared libraries takes longer than a small design does. So the command leaves out those
# that it hardly uses, and takes what it needs of Clp and Clp's dependencies from their archives.
# The rest stay shared: GMP and MPFR for their licence, and those that handle keys or untrusted
# input for the system's security updates.

include(CheckLinkerFlag)

# The archives that lie beside those shared libraries, or nothing unless they make a whole program.
function(leakbound_find_clp_archives result error_handler)
  get_target_property(archives PkgConfig::leakbound_native INTERFACE_LINK_LIBRARIES)
  list(FILTER archives INCLUDE REGEX "/lib(Clp|CoinUtils|bz2|lapack|blas)\\.so$")
  list(TRANSFORM archives REPLACE "\\.so$" ".a")
  set(${result} "" PARENT_SCOPE)
  foreach(archive IN LISTS archives)
    if(NOT EXISTS ${archive})
      return()
    endif()
  endforeach()
  if(NOT archives)
    return()
  endif()
  if(NOT archives STREQUAL leakbound_tried_archives)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/clp_archives)
    file(WRITE ${folder}/main.cpp
      "#include <ClpSimplex.hpp>\nint main() { ClpSimplex lp; return lp.initialSolve(); }\n")
    try_compile(leakbound_archives_link ${folder} SOURCES ${folder}/main.cpp ${error_handler}
      CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${leakbound_native_INCLUDE_DIRS}"
      LINK_LIBRARIES ${archives} z)
    set(leakbound_tried_archives "${archives}" CACHE INTERNAL "")
  endif()
  if(leakbound_archives_link)
    set(${result} ${archives} PARENT_SCOPE)
  endif()
endfunction()

function(leakbound_start_quickly command)
  get_target_property(library_type leakbound TYPE)
  check_linker_flag(CXX LINKER:--as-needed leakbound_links_as_needed)
  # A shared leakbound loads them all anyway.
  if(NOT library_type STREQUAL "STATIC_LIBRARY" OR NOT leakbound_links_as_needed)
    return()
  endif()
  set(sources ${PROJECT_SOURCE_DIR}/cli/startup)
  target_link_options(${command} PRIVATE LINKER:--as-needed)
  target_sources(${command} PRIVATE ${sources}/highway_dispatch.cpp)
  leakbound_find_clp_archives(archives ${sources}/lapack_error.cpp)
  if(archives)
    target_sources(${command} PRIVATE ${sources}/lapack_error.cpp)
    # Named here, the archives come after what needs them and before the shared libraries.
    target_link_libraries(${command} PRIVATE leakbound ${archives})
  endif()
endfunction()
