#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/message.h"
#include "leakbound/coding.h"
#include "leakbound/mechanism_spec.h"

// What a user should be told about the columns.

namespace leakbound {

/// A column of numbers or dates with more values than this is better off in bins.
inline constexpr std::size_t kMostUnbinnedValues = 50;

/// The flags that would bin `column`, if it holds many numbers or dates. `counts` must be coded.
std::optional<Message> suggest_bins(const Counts& counts, const std::string& column);

/// A sentence for each secret column that is protected only as binned or as pooled.
std::vector<Message> coded_secret_limits(const Coding& coding, const Columns& secret);

/// "an empty cell or 'NA'"
std::string describe_markers(Cells markers);

/// A sentence for each column in which cells were taken as missing. `counts` must not be coded.
std::vector<Message> describe_missing(const Counts& counts, const Coding& coding);

/// A warning for each binned column with numbers such as 9999, far from all the others, that were
/// not taken as missing. `counts` must not be coded.
std::vector<Message> warn_of_missing_codes(const Counts& counts, const Coding& coding);

/// As surveys write "refused" and "not asked": 99, 9998, 7777, -9 and the like.
bool looks_like_code(double number);

/// With fewer, a column has no spread to compare a code with.
inline constexpr std::size_t kFewestOrdinaryNumbers = 5;

/// Of a column's numbers, keeps the few on which warn_of_missing_codes() depends, besides zero.
class NumbersForAdvice {
 public:
  void add(double number) {
    if (looks_like_code(number)) {
      codes_.insert(number);
      return;
    }
    least_ = std::min(least_, number);
    most_ = std::max(most_, number);
    if (ordinary_.size() < kFewestOrdinaryNumbers) {
      ordinary_.insert(number);
    }
  }

  /// Some may be infinite.
  [[nodiscard]] std::vector<double> kept() const;

 private:
  std::set<double> codes_;
  std::set<double> ordinary_;
  double least_ = HUGE_VAL;
  double most_ = -HUGE_VAL;
};

}  // namespace leakbound
