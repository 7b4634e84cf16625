#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace leakbound {

/// The typed value that a program would read a cell as.
struct Meaning {
  enum class Kind { kNumber, kTruth, kTime, kNull };

  Kind kind;
  /// Equal for equal values of one kind.
  std::string value;
  /// Whether programs write the value so, and do not just read it so: "True" and "", but not "yes"
  /// or "NA". Two cells are taken for one value only if one of them is.
  bool is_written = true;
};

/// Nothing for text that is only text.
std::optional<Meaning> meaning_of(std::string_view cell);

}  // namespace leakbound
