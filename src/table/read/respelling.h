#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "leakbound/counts.h"
#include "table/read/cell_meaning.h"

namespace leakbound {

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
