#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "leakbound/counts.h"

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

/// Reads the cells of one column as a mechanism spells them: 7.0 as 7, or true as True. Safe to
/// share between threads.
class Respelling {
 public:
  explicit Respelling(const Cells& known);

  /// The one known value that `cell` equals, or else `cell`.
  [[nodiscard]] std::string apply(std::string cell) const;

  /// Two of the cells so far that became one value, if any did. The table told them apart, so they
  /// may be different things, as the versions 1.1 and 1.10 are.
  [[nodiscard]] std::optional<std::pair<std::string, std::string>> clash() const;
  [[nodiscard]] bool changed_any() const;

 private:
  struct Known {
    std::string text;
    bool is_written;
  };

  std::map<std::pair<Meaning::Kind, std::string>, std::vector<Known>> by_meaning_;
  mutable std::mutex mutex_;
  /// For each known value that has come, the cells that it came as.
  mutable std::map<std::string, std::set<std::string>> seen_;
};

}  // namespace leakbound
