# A library, because the command that pip installs runs the same code.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(leakbound_commands STATIC ${sources})
leakbound_make_embeddable(leakbound_commands)
leakbound_optimise_lightly(leakbound_commands)
leakbound_compile_as_one(leakbound_commands)
target_include_directories(leakbound_commands INTERFACE .)
target_link_libraries(leakbound_commands
  PUBLIC leakbound_internals PRIVATE CLI11::CLI11 Threads::Threads)

if(LEAKBOUND_COMMAND)
  add_executable(leakbound_command main.cpp)
  set_target_properties(leakbound_command PROPERTIES OUTPUT_NAME leakbound)
  target_link_libraries(leakbound_command PRIVATE leakbound_commands)
endif()
