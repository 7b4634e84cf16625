# The rules of `cmake --install`. Every path is relative to the prefix, so that it can be moved.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/leakbound)
get_target_property(library_type leakbound TYPE)

install(TARGETS leakbound EXPORT leakbound-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/leakbound TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/leakbound)

if(TARGET leakbound_command)
  install(TARGETS leakbound_command)
  if(library_type STREQUAL "SHARED_LIBRARY")
    file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_property(TARGET leakbound_command APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${to_library}")
  endif()
endif()

install(EXPORT leakbound-targets NAMESPACE leakbound:: DESTINATION ${package_folder})
configure_file(cmake/leakbound-config.cmake.in package/leakbound-config.cmake @ONLY)
# A program written for one version builds with every later one of the same major number, 0 too.
write_basic_package_version_file(package/leakbound-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES
  cmake/leakbound-missing.cmake
  ${PROJECT_BINARY_DIR}/package/leakbound-config.cmake
  ${PROJECT_BINARY_DIR}/package/leakbound-config-version.cmake
  DESTINATION ${package_folder})
