// The table is fixed and the draws are random. Among the rows with one secret value s and the same
// kept cells, the number released as u is then a sum of independent trials of mean chance P(u|s).
// Confidence limits on all those chances at once give limits on every criterion at once.
// Binomial tails hold for unequal trials too, by Hoeffding's inequality of 1956. Each cell takes a
// share of the risk equal to its own probability, so the number of groups does not matter.

#include "leakbound/release_audit.h"

#include <numbers>

#include "audit/limits.h"
#include "audit/published.h"
#include "audit/released/least_leakage.h"
#include "certify/information.h"
#include "certify/strata.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

std::uint64_t whole_rows(const Weight& weight) {
  if (const auto rows = weight.count()) {
    return *rows;
  }
  throw InputError("a release is audited on whole numbers of rows, and one weight is " +
                   weight.to_string());
}

/// The rows that share their kept cells, by group and secret value.
struct Tallies {
  std::vector<std::uint64_t> secret_rows;
  std::map<Cells, std::vector<std::pair<std::size_t, std::uint64_t>>> groups;
};

Tallies tally_groups(const Counts& counts, const ReleaseCheck& check) {
  const auto secret = find_columns(counts.columns(), check.secret);
  const auto released = find_columns(counts.columns(), check.columns);
  Tallies tallies;
  std::map<Cells, std::size_t> numbers;
  for (const auto& [cells, weight] : counts) {
    const std::size_t s = numbers.try_emplace(pick(cells, secret), numbers.size()).first->second;
    tallies.secret_rows.resize(numbers.size());
    tallies.secret_rows[s] += whole_rows(weight);
    tallies.groups[pick(cells, released)].emplace_back(s, whole_rows(weight));
  }
  return tallies;
}

/// Each secret value in each stratum takes a share of the risk as large as its share of the rows.
class CellLimits {
 public:
  CellLimits(double confidence, std::uint64_t rows)
      : risk_per_row_((1 - confidence) / static_cast<double>(rows)) {}

  Limits operator()(std::uint64_t successes, std::uint64_t trials) {
    const auto [entry, is_new] = known_.try_emplace({successes, trials});
    if (is_new) {
      entry->second = chance_limits(successes, trials, risk_per_row_ * static_cast<double>(trials));
    }
    return entry->second;
  }

 private:
  double risk_per_row_;
  std::map<std::pair<std::uint64_t, std::uint64_t>, Limits> known_;
};

void measure_stratum(const Counts& counts, CellLimits& limits_of, ReleaseAudit& result,
                     LeastLeakage& least) {
  const Tallies tallies = tally_groups(counts, result.check);
  const double total = counts.total().to_double();
  std::vector<double> prior;
  std::vector<Limits> if_empty;
  for (const std::uint64_t rows : tallies.secret_rows) {
    prior.push_back(static_cast<double>(rows) / total);
    if_empty.push_back(limits_of(0, rows));
  }
  // For each pair of secret values, how much likelier some outputs must be for the first.
  std::map<std::pair<std::size_t, std::size_t>, double> gaps;
  for (const auto& [output, cells] : tallies.groups) {
    std::uint64_t size = 0;
    for (const auto& [s, rows] : cells) {
      size += rows;
    }
    ++result.groups;
    result.empty_cells += prior.size() - cells.size();
    result.rows_in_small_groups += size < kFewestTellingRows ? size : 0;
    if (size == cells.size()) {
      continue;  // A single row leaves a lower limit at zero.
    }
    std::vector<Limits> limits = if_empty;
    for (const auto& [s, rows] : cells) {
      limits[s] = limits_of(rows, tallies.secret_rows[s]);
    }
    for (const auto& [s, rows] : cells) {
      for (std::size_t other = 0; limits[s].lower > 0 && other < limits.size(); ++other) {
        if (const double gap = limits[s].lower - limits[other].upper; gap > 0) {
          least.parity = std::max(least.parity, gaps[{s, other}] += gap);
        }
      }
    }
    least.add(least_leakage(prior, limits, *result.check.alpha),
              total / static_cast<double>(result.rows));
  }
}

Finding judge(const Counts& counts, const ReleaseAudit& result, const LeastLeakage& least) {
  const ReleaseCheck& check = result.check;
  const Criterion& bound = *check.bound;
  if (meets_bound(counts, check.secret, check.columns, check.keep, bound)) {
    return Finding::kWithinBound;
  }
  const auto above = [&](double leakage, std::optional<double> side) {
    return leakage > certify::limit_of(side.value_or(bound.epsilon));
  };
  // Only a lower limit can show that an excess may be noise, so without one it counts in full.
  const auto lower_limit = result.lower_limits.find(bound.name);
  const bool beyond_noise =
      lower_limit == result.lower_limits.end() || above(lower_limit->second, std::nullopt) ||
      (traits_of(bound).takes_sides &&
       (above(least.rise, bound.epsilon_upper) || above(least.fall, bound.epsilon_lower)));
  return check.strict || beyond_noise ? Finding::kExcess : Finding::kWithinNoise;
}

}  // namespace

ReleaseAudit audit_release(const Counts& counts, const ReleaseCheck& check) {
  validate_confidence_level(check.confidence);
  ReleaseAudit result{check, whole_rows(counts.total())};
  if (check.bound) {
    result.check.bound = settle_bound(*check.bound);
    result.check.alpha = check.bound->alpha ? check.bound->alpha : check.alpha;
  }
  const double alpha = result.check.alpha.value_or(kDefaultAlpha);
  result.check.alpha = alpha;

  const Counts cells = counts.select(union_of({check.secret, check.columns, check.keep}));
  result.realised = inspect(cells, check.secret, check.columns, alpha, check.keep).disclosure;
  if (!check.keep.empty()) {
    result.whole_row =
        inspect(cells, check.secret, union_of({check.keep, check.columns}), alpha).disclosure;
  }

  CellLimits limits_of(check.confidence, result.rows);
  LeastLeakage least;
  for (const auto& [kept, stratum] : split_counts(cells, check.keep)) {
    measure_stratum(stratum, limits_of, result, least);
  }
  result.lower_limits = {{"lift", least.lift},
                         {"max-lift", least.rise},
                         {"alpha-lift", least.alpha_lift},
                         {"chi2", least.chi},
                         {"l1", least.l1},
                         {"weighted-l1", least.weighted_l1},
                         {"ldp", least.ldp},
                         {"mi", least.nats / std::numbers::ln2},
                         {"parity", least.parity}};
  if (check.bound) {
    result.finding = judge(cells, result, least);
  }
  return result;
}

}  // namespace leakbound
