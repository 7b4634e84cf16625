find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(leakbound_command ${sources})
set_target_properties(leakbound_command PROPERTIES OUTPUT_NAME leakbound)
target_link_libraries(leakbound_command PRIVATE leakbound_internals CLI11::CLI11 Threads::Threads)
