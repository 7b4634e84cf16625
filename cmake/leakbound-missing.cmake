# Looks for dependencies without stopping at the first that is absent, so that one message can name
# them all with the command that installs them. Installed too, for find_package(leakbound).

foreach(property IN ITEMS names apt advice too_old)
  set_property(GLOBAL PROPERTY leakbound_missing_${property} "")
endforeach()

string(JOIN " " leakbound_conda_command micromamba create -n leakbound -c conda-forge cxx-compiler
  cmake ninja pkg-config python pip cli11 coin-or-clp eigen fmt gmp libhwy libsodium libutf8proc
  "'libxgboost=*=cpu*'" mpfr nlohmann_json zlib zstd)

# leakbound_note_missing(NAME [APT package...] [ADVICE line...])
function(leakbound_note_missing name)
  cmake_parse_arguments(PARSE_ARGV 1 fix "" "" "APT;ADVICE")
  set_property(GLOBAL APPEND PROPERTY leakbound_missing_names "${name}")
  set_property(GLOBAL APPEND PROPERTY leakbound_missing_apt ${fix_APT})
  set_property(GLOBAL APPEND PROPERTY leakbound_missing_advice ${fix_ADVICE})
endfunction()

# For what is installed, or would be by apt, in a version that is too old.
function(leakbound_note_too_old name)
  leakbound_note_missing("${name}")
  set_property(GLOBAL PROPERTY leakbound_missing_too_old ON)
endfunction()

# Whether this is a Debian before 12 or an Ubuntu before 23.04, whose packages of fmt, Highway,
# XGBoost and nlohmann-json are too old or absent.
function(leakbound_has_old_packages result)
  cmake_host_system_information(RESULT name QUERY DISTRIB_ID)
  cmake_host_system_information(RESULT version QUERY DISTRIB_VERSION_ID)
  if((name STREQUAL "debian" AND version AND version VERSION_LESS 12)
      OR (name STREQUAL "ubuntu" AND version VERSION_LESS 23.04))
    set(${result} ON PARENT_SCOPE)
  else()
    set(${result} OFF PARENT_SCOPE)
  endif()
endfunction()

# Empty when nothing is missing. CMake does not wrap indented lines, so the commands can be copied.
function(leakbound_missing_message result)
  foreach(property IN ITEMS names apt advice too_old)
    get_property(${property} GLOBAL PROPERTY leakbound_missing_${property})
  endforeach()
  set(text "")
  if(names)
    list(JOIN names "\n  " names)
    string(APPEND text "leakbound needs these, and could not find them:\n  ${names}\n")
  endif()
  leakbound_has_old_packages(old_system)
  if(too_old OR (apt AND old_system))
    string(APPEND text "This system's packages are too old. conda-forge has a compiler and the libraries, "
      "and needs no root:\n  ${leakbound_conda_command}\n"
      "Then activate that environment, and use a new build folder.\n")
    list(FILTER advice EXCLUDE REGEX "compiler|CXX")
  elseif(apt)
    list(JOIN apt " " apt)
    string(APPEND text "On Debian or Ubuntu, install them with:\n  sudo apt-get install ${apt}\n"
      "Elsewhere, or without root, use conda-forge: see docs/install.md.\n")
  endif()
  foreach(line IN LISTS advice)
    string(APPEND text "${line}\n")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(leakbound_stop_if_missing)
  leakbound_missing_message(text)
  if(text)
    message(FATAL_ERROR "${text}")
  endif()
endfunction()

# The version is compared here, because some packages refuse a request for an older major version.
function(leakbound_find_package package least_version apt_package)
  find_package(${package} QUIET CONFIG)
  if(NOT ${package}_FOUND)
    leakbound_note_missing("${package} ${least_version} or newer" APT ${apt_package})
  elseif(${package}_VERSION VERSION_LESS least_version)
    leakbound_note_too_old("${package} ${least_version} or newer (found ${${package}_VERSION})")
    unset(${package}_DIR CACHE)
  endif()
endfunction()

# What a program that links the static library must link too: Threads::Threads, fmt::fmt and
# PkgConfig::leakbound_native.
function(leakbound_find_linked_libraries)
  set(modules clp gmpxx libhwy>=1.0 libsodium libutf8proc libzstd mpfr xgboost>=1.6 zlib)
  set(names Clp GMP "Highway 1.0 or newer" libsodium utf8proc zstd MPFR "XGBoost 1.6 or newer" zlib)
  set(apt_packages coinor-libclp-dev libgmp-dev libhwy-dev libsodium-dev libutf8proc-dev
    libzstd-dev libmpfr-dev libxgboost-dev zlib1g-dev)

  find_package(Threads QUIET)
  if(NOT Threads_FOUND)
    leakbound_note_missing("POSIX threads" APT libc6-dev)
  endif()
  leakbound_find_package(fmt 9 libfmt-dev)

  find_package(PkgConfig QUIET)
  if(NOT PKG_CONFIG_FOUND)
    list(JOIN names ", " names)
    leakbound_note_missing("pkg-config, to look for ${names}" APT pkg-config ${apt_packages})
    return()
  endif()
  pkg_check_modules(leakbound_native QUIET IMPORTED_TARGET ${modules})
  if(leakbound_native_FOUND)
    return()
  endif()
  foreach(module name apt_package IN ZIP_LISTS modules names apt_packages)
    unset(leakbound_module_FOUND CACHE)
    pkg_check_modules(leakbound_module QUIET ${module})
    if(leakbound_module_FOUND)
      continue()
    endif()
    string(REGEX REPLACE ">=.*" "" any_version ${module})
    unset(leakbound_module_FOUND CACHE)
    pkg_check_modules(leakbound_module QUIET ${any_version})
    if(leakbound_module_FOUND)
      leakbound_note_too_old("${name} (found ${leakbound_module_VERSION})")
    else()
      leakbound_note_missing("${name}" APT ${apt_package})
    endif()
  endforeach()
endfunction()
