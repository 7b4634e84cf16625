#include "design/core/shifted_values.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "base/text.h"
#include "base/wording.h"
#include "certify/later_table.h"
#include "coding/rules.h"
#include "model/columns.h"

namespace leakbound {
namespace {

/// A value shifts much when it gains or loses more than this share of its own rows.
constexpr double kLargeShift = 0.25;
/// Shifts are worth a warning when one is of so many rows, or together they are such a share of the
/// table.
constexpr double kFewestShiftedRows = 10;
constexpr double kLeastShiftedShare = 0.01;
/// Rounding the weights can leave a value this share of its rows.
constexpr double kVanishedShare = 1e-6;
constexpr std::size_t kMostShiftsNamed = 3;

/// The weight of a value in the table, and its expected weight in a release.
struct Frequency {
  double before = 0;
  double after = 0;

  [[nodiscard]] double change() const { return std::abs(after - before); }
  [[nodiscard]] bool vanishes() const { return after < kVanishedShare * before; }
};

using Frequencies = std::map<Cells, Frequency>;

Frequencies expected_frequencies(const Counts& counts, const MechanismSpec& spec) {
  const std::vector<std::size_t> useful = find_columns(counts.columns(), spec.useful);
  const KernelRows kernel(spec, counts.columns());
  std::vector<double> released(spec.outputs.size());
  Frequencies frequencies;
  for (const auto& [cells, weight] : counts) {
    const double rows = weight.to_double();
    frequencies[pick(cells, useful)].before += rows;
    const KernelRow& row = *kernel.find(cells);
    for (std::size_t arc = 0; arc < row.outputs.size(); ++arc) {
      released[row.outputs[arc]] +=
          rows * (static_cast<double>(row.weights[arc]) / kKernelDenominator);
    }
  }
  for (std::size_t output = 0; output < released.size(); ++output) {
    frequencies[spec.outputs[output]].after += released[output];
  }
  return frequencies;
}

struct ShiftedValue {
  std::string name;
  Frequency frequency;
};

void add_large_shifts(const Frequencies& frequencies, const std::string& place,
                      std::vector<ShiftedValue>& shifts) {
  for (const auto& [cells, frequency] : frequencies) {
    if (frequency.change() > kLargeShift * frequency.before) {
      shifts.push_back({describe_cells(cells) + place, frequency});
    }
  }
}

std::vector<ShiftedValue> shifts_by_column(const Frequencies& tuples, const Columns& useful) {
  std::vector<ShiftedValue> shifts;
  for (std::size_t column = 0; column < useful.size(); ++column) {
    Frequencies values;
    for (const auto& [cells, frequency] : tuples) {
      Frequency& sum = values[{cells[column]}];
      sum.before += frequency.before;
      sum.after += frequency.after;
    }
    add_large_shifts(values, " in " + in_quotes(useful[column]), shifts);
  }
  return shifts;
}

/// The greatest shifts and the number of the others, or nothing when they are all slight.
std::optional<std::string> describe_shifts(std::vector<ShiftedValue> shifts, const Counts& counts,
                                           std::string_view noun) {
  // What is lost matters more to an analysis than where it went.
  std::ranges::stable_sort(shifts, std::ranges::greater(), [](const ShiftedValue& shift) {
    return std::pair(shift.frequency.after < shift.frequency.before, shift.frequency.change());
  });
  const bool has_rows = counts_rows(counts);
  const double total = counts.total().to_double();
  double sum = 0;
  double greatest = 0;
  for (const ShiftedValue& shift : shifts) {
    sum += shift.frequency.change();
    greatest = std::max(greatest, shift.frequency.change());
  }
  if (sum < kLeastShiftedShare * total && (!has_rows || greatest < kFewestShiftedRows)) {
    return std::nullopt;
  }
  const auto amount = [&](double weight) {
    return has_rows && weight < 0x1p63 ? counted(std::llround(weight), "row")
                                       : percent(weight / total);
  };
  std::vector<std::string> clauses;
  const std::size_t named = std::min(shifts.size(), kMostShiftsNamed);
  for (std::size_t rank = 0; rank < named; ++rank) {
    const auto& [name, frequency] = shifts[rank];
    clauses.push_back(frequency.vanishes()
                          ? fmt::format("{} vanishes, from {}", name, amount(frequency.before))
                          : fmt::format("{} goes from {} to about {}", name,
                                        amount(frequency.before), amount(frequency.after)));
  }
  if (const std::size_t rest = shifts.size() - named; rest > 0) {
    const auto vanished =
        std::count_if(shifts.end() - static_cast<std::ptrdiff_t>(rest), shifts.end(),
                      [](const ShiftedValue& shift) { return shift.frequency.vanishes(); });
    clauses.push_back(fmt::format(
        "and {} by over a quarter{}",
        counted(rest, fmt::format("more {}", noun)) + (rest == 1 ? " shifts" : " shift"),
        vanished > 0 ? fmt::format(", {} of them to nothing", with_commas(vanished)) : ""));
  }
  return fmt::format("{}", fmt::join(clauses, "; "));
}

}  // namespace

std::optional<Message> warn_of_shifted_values(const Counts& counts, const MechanismSpec& spec) {
  const Frequencies tuples = expected_frequencies(counts, spec);
  std::optional<std::string> text =
      describe_shifts(shifts_by_column(tuples, spec.useful), counts, "value");
  if (spec.useful.size() > 1) {
    std::vector<ShiftedValue> shifts;
    add_large_shifts(tuples, "", shifts);
    if (const auto more = describe_shifts(std::move(shifts), counts, "combination")) {
      text = text ? fmt::format("{}. Among combinations, {}", *text, *more) : *more;
    }
  }
  if (!text) {
    return std::nullopt;
  }
  return message("values-shift",
                 "counts and shares from the release will be far from the true ones: {}. {} keeps "
                 "the frequency of every value, and changes more rows",
                 *text, option("keep-distribution"));
}

}  // namespace leakbound
