#pragma once

#include <algorithm>
#include <cstddef>

#include "table/csv/sample.h"

namespace leakbound {

/// The table that a sample holds, as told by the rows of its usual width.
struct Body {
  std::size_t width = 0;
  /// The width without the empty columns at the end.
  std::size_t used = 0;

  explicit Body(Sample rows) : width(usual_width(rows, 2)) {
    for (const SampleRow& row : rows) {
      used = std::max(used, row.width == width ? row.used : 0);
    }
  }

  /// A trailing separator may be on some rows and not on others.
  [[nodiscard]] bool fits(const SampleRow& row) const {
    return row.width == width || (row.width > 1 && row.width >= used && row.used == used);
  }
  [[nodiscard]] bool is_sparse(const SampleRow& row) const { return 2 * row.filled <= used; }
};

/// How many of the rows, of which there is at least one, stand above the table. A row is taken for
/// a title only on evidence: an error is better than a lost row.
std::size_t count_titles(Sample rows, const Body& body, bool header);

}  // namespace leakbound
