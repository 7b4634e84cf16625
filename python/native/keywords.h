#pragma once

#include <string>

#include "base/message.h"
#include "leakbound/error.h"

namespace leakbound::python {

/// Spells options as the keywords of the package's functions. `function` is the one that the user
/// called, if that is known.
Spelling as_keywords(const std::string& function = {});

/// Makes `error` Python's current exception, as the class of leakbound that stands for it.
void set_python_error(const Error& error, const Spelling& spelling);

}  // namespace leakbound::python
