#include "certify/bound_rows.h"

#include <gmpxx.h>

#include <bit>

#include "base/text.h"
#include "certify/joint.h"
#include "certify/later_table.h"
#include "certify/strata.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostEarlierCombinations = 2'000'000;

/// Adds the output of one more release to the last column.
Counts with_output_of(const Counts& counts, const MechanismSpec& spec) {
  certify::Alphabet distinct = certify::Alphabet::of_width(spec.columns.size());
  std::vector<std::string> names;
  names.reserve(spec.outputs.size());
  for (const Cells& output : spec.outputs) {
    names.push_back(fmt::format("{} ", distinct.add(output)));
  }
  const KernelRows kernel(spec, counts.columns());
  Counts result(counts.columns());
  for (const auto& [cells, weight] : counts) {
    const KernelRow* row = kernel.find(cells);
    if (row == nullptr) {
      throw InputError(message("earlier-never-saw",
                               "an earlier mechanism {}, so it did not release these people. Give "
                               "{} only the releases about the people in this table",
                               kernel.describe_unseen(cells), option("after")));
    }
    for (std::size_t i = 0; i < row->outputs.size(); ++i) {
      Cells shown = cells;
      shown.back() += names[row->outputs[i]];
      result.add(shown, share_of_weight(weight, row->weights[i]));
    }
    if (result.size() > kMostEarlierCombinations) {
      throw InputError(message("earlier-too-large",
                               "the table and the outputs of the earlier releases have more than "
                               "{} combinations; name fewer or coarser columns",
                               kMostEarlierCombinations));
    }
  }
  return result;
}

}  // namespace

// The result is a decimal, since 2^-52 is 5^52 / 10^52.
Weight share_of_weight(const Weight& weight, Uint128 share) {
  constexpr unsigned kBits = std::countr_zero(kKernelDenominator);
  std::string digits = weight.to_string();
  const std::size_t point = std::min(digits.find('.'), digits.size() - 1);
  const std::size_t places = digits.size() - 1 - point + kBits;
  std::erase(digits, '.');
  mpz_class product;
  mpz_ui_pow_ui(product.get_mpz_t(), 5, kBits);
  product *= mpz_class(digits, 10) * ((mpz_class(static_cast<std::uint64_t>(share >> 64U)) << 64U) +
                                      static_cast<std::uint64_t>(share));
  return Weight::parse(fmt::format("{}e-{}", product.get_str(), places));
}

std::vector<BoundRows> split_by_bound(const Counts& counts, const std::vector<SecretBound>& bounds,
                                      const Columns& known) {
  const std::map<Cells, Counts> strata = split_counts(counts, known);
  std::vector<BoundRows> all;
  for (std::size_t number = 0; number < bounds.size(); ++number) {
    for (const auto& [cells, rows] : strata) {
      all.push_back({number, bounds[number], cells, rows});
    }
  }
  return all;
}

Counts with_earlier_outputs(const Counts& counts, const std::vector<MechanismSpec>& earlier) {
  Counts result(union_of({counts.columns(), {unused_name("earlier", counts.columns())}}));
  for (const auto& [cells, weight] : counts) {
    Cells shown = cells;
    shown.emplace_back();
    result.add(shown, weight);
  }
  for (const MechanismSpec& spec : earlier) {
    result = with_output_of(result, spec);
  }
  return result;
}

}  // namespace leakbound
