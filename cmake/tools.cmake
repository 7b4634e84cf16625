# Runs before project(), which would stop at a missing tool without saying how to install it.

function(leakbound_check_tools)
  if(CMAKE_TOOLCHAIN_FILE OR DEFINED ENV{CMAKE_TOOLCHAIN_FILE})
    return()
  endif()
  set(usual_folders /usr/local/bin /usr/bin)

  if(NOT CMAKE_CXX_COMPILER)
    set(compilers c++ g++ clang++ CC icpx)
    set(wanted "a C++ compiler")
    if(NOT "$ENV{CXX}" STREQUAL "" AND NOT EXISTS "$ENV{CXX}")
      separate_arguments(words UNIX_COMMAND "$ENV{CXX}")
      list(GET words 0 compilers)
      set(wanted "the C++ compiler '${compilers}'")
    endif()
    find_program(leakbound_compiler NAMES ${compilers} PATHS ${usual_folders} NO_CACHE)
    if(NOT leakbound_compiler AND NOT EXISTS "$ENV{CXX}")
      leakbound_note_missing("${wanted}" APT g++)
    endif()
  endif()

  if(NOT CMAKE_MAKE_PROGRAM AND CMAKE_GENERATOR MATCHES "^Ninja")
    find_program(leakbound_builder NAMES ninja ninja-build samu PATHS ${usual_folders} NO_CACHE)
    if(NOT leakbound_builder)
      leakbound_note_missing(Ninja APT ninja-build)
    endif()
  elseif(NOT CMAKE_MAKE_PROGRAM AND CMAKE_GENERATOR STREQUAL "Unix Makefiles")
    find_program(leakbound_builder NAMES make gmake smake PATHS ${usual_folders} NO_CACHE)
    if(NOT leakbound_builder)
      leakbound_note_missing(make APT make)
    endif()
  endif()

  leakbound_missing_message(text)
  if(text)
    # One command should be enough, and no library can be looked for yet.
    set(libraries pkg-config coinor-libclp-dev libcli11-dev libeigen3-dev libfmt-dev libgmp-dev
      libhwy-dev libmpfr-dev libsodium-dev libutf8proc-dev libxgboost-dev libzstd-dev
      nlohmann-json3-dev zlib1g-dev)
    if(LEAKBOUND_PYTHON)
      list(APPEND libraries python3-dev)
    endif()
    leakbound_note_missing("its libraries, which cannot be looked for until then" APT ${libraries})
    leakbound_stop_if_missing()
  endif()
endfunction()

leakbound_check_tools()
