#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/options/arguments.h"
#include "leakbound/coding.h"

namespace leakbound::app {

/// The rules of coding as the user gave them, before the columns of the command are known.
struct GivenCoding {
  CodingRules rules;
  /// For every column that is not secret and has no such rule of its own.
  std::optional<std::uint64_t> pool_below;
};

OptionGroup coding_options();
GivenCoding read_coding(const Arguments& arguments);

/// The rules for `columns`, each spelled as it is there. A rule for every column leaves out those
/// that are `spared`, such as the secret, since pooling that weakens its protection.
CodingRules rules_for(GivenCoding given, const Columns& columns, const Columns& spared);

/// The one of `columns` that `name` gives in another case, or else `name`.
std::string as_named_in(const Columns& columns, const std::string& name);

}  // namespace leakbound::app
