#pragma once

#include <nanobind/nanobind.h>

// Each function adds one part of the module leakbound._core.

namespace leakbound::python {

namespace nb = nanobind;

void bind_call(nb::module_& module);
void bind_declarations(nb::module_& module);
void bind_command_line(nb::module_& module);
void bind_errors(nb::module_& module);
void bind_matrices(nb::module_& module);
void bind_mechanism(nb::module_& module);
void bind_files(nb::module_& module);
void bind_sampler(nb::module_& module);
void bind_report(nb::module_& module);

}  // namespace leakbound::python
