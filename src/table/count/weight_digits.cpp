#include "table/count/weight_digits.h"

#include <algorithm>

#include "leakbound/error.h"
#include "table/csv/weight_text.h"
#include "table/read/pass.h"

namespace leakbound {
namespace {

/// A run fits 64 bits, and 10^20 of them fit a decimal of 38 digits.
constexpr std::size_t kRunDigits = 18;

std::optional<Weight> read_weight(const OpenTable& file, std::string_view raw) {
  try {
    return Weight::parse(plain_weight(file.cell_text(raw), file.decimal_mark()));
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void add_runs(const Weight& weight, std::int64_t row, WeightDigits& runs) {
  std::string text = weight.to_string();
  const std::size_t point = std::min(text.find('.'), text.size());
  const std::size_t whole_runs = (point + kRunDigits - 1) / kRunDigits;
  text.erase(point, 1);
  text.insert(0, whole_runs * kRunDigits - point, '0');
  text.append((kRunDigits - text.size() % kRunDigits) % kRunDigits, '0');
  auto exponent = static_cast<std::int64_t>(whole_runs * kRunDigits);
  for (std::size_t first = 0; first < text.size(); first += kRunDigits) {
    exponent -= static_cast<std::int64_t>(kRunDigits);
    const std::int64_t digits = std::stoll(text.substr(first, kRunDigits));
    // A weight of zero keeps its run, so that a table of such weights is not taken for empty.
    if (digits > 0 || text.size() == kRunDigits) {
      runs.rows.push_back(row);
      runs.exponents.push_back(exponent);
      runs.digits.push_back(digits);
    }
  }
}

}  // namespace

WeightDigits weight_digits(const OpenTable& file, bool whole_weights_only) {
  WeightDigits runs;
  std::int64_t row = 0;
  const auto process = [&](std::size_t /*worker*/, const Rows& rows) {
    for (const CellSpan cell : rows.cells) {
      const auto weight = read_weight(file, rows.raw(cell));
      if (weight && (weight->count() || !whole_weights_only)) {
        add_runs(*weight, row, runs);
      } else if (!runs.invalid) {
        runs.invalid = unquote(rows.raw(cell));
      }
      ++row;
    }
  };
  run_pass(file, {0}, {.process = process});
  return runs;
}

}  // namespace leakbound
