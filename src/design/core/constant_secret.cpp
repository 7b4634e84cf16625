#include "design/core/constant_secret.h"

#include <algorithm>

#include "base/text.h"
#include "model/columns.h"

namespace leakbound {

std::optional<Message> warn_of_constant_secret(const Counts& counts, const Columns& secret) {
  Columns constant;
  for (const std::size_t column : find_columns(counts.columns(), secret)) {
    const auto is_as_first = [&](const auto& row) {
      return row.first[column] == counts.begin()->first[column];
    };
    if (counts.size() > 0 && std::all_of(counts.begin(), counts.end(), is_as_first)) {
      constant.push_back(counts.columns()[column]);
    }
  }
  if (constant.empty()) {
    return std::nullopt;
  }
  return message(kConstantSecretCode,
                 "every row has the same secret in {}, so any bound holds for it and nothing is "
                 "hidden. Check that the table was read as you meant. If it was, whoever learns "
                 "how its rows were chosen learns their secret",
                 describe_cells(constant));
}

}  // namespace leakbound
