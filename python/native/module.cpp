#include <string>

#include "bindings.h"
#include "leakbound/version.h"

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_core, module) {
  // A library must not print, and objects that outlive the interpreter are the caller's business.
  nanobind::set_leak_warnings(false);
  module.attr("version") = std::string(leakbound::version()).c_str();
  leakbound::python::bind_errors(module);
  leakbound::python::bind_mechanism(module);
  leakbound::python::bind_matrices(module);
  leakbound::python::bind_call(module);
  leakbound::python::bind_declarations(module);
  leakbound::python::bind_command_line(module);
  leakbound::python::bind_files(module);
  leakbound::python::bind_sampler(module);
  leakbound::python::bind_report(module);
}
