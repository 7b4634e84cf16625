// The table is fixed and the draws are random, so the intervals are for that table's frequencies.
// A value's rows are a sum over blocks. Each part is known, or has an unbiased linear estimate and
// a normal interval, or is not identified and has the range that linear programs allow it.
// That range is over the tables that give the fitted outputs, and its interval is over the tables
// within exact limits on every output's chance. No interval allows a value more rows than its
// outputs have.

#include "leakbound/estimate.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

#include "audit/estimate/blocks.h"
#include "audit/limits.h"
#include "base/message.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {
namespace {

// From what the blocks say of one value to its frequency and interval.

/// What the blocks say of one value, in rows.
struct ValueTotal {
  double rows = 0;
  /// The parts with a linear estimate: as fitted, as that estimate has them, and beyond doubt.
  double linear_fitted = 0;
  LinearEstimate linear;
  Limits linear_sure{0, 0};
  /// The other parts.
  bool identified = true;
  Limits range{0, 0};
  Limits interval{0, 0};
};

inline void add_to(Limits& total, const Limits& part) {
  total.lower += part.lower;
  total.upper += part.upper;
}

inline double within(double value, const Limits& limits) {
  return std::clamp(value, limits.lower, limits.upper);
}

/// The z beyond which a standard normal lies, on either side, with probability `risk`.
double normal_quantile(double risk) {
  double low = 0;
  double high = 40;
  for (int i = 0; i < 64; ++i) {
    const double z = (low + high) / 2;
    (std::erfc(z / std::numbers::sqrt2) > risk ? low : high) = z;
  }
  return high;
}

/// `rows` is the number released, and `risk` the chance that the interval may miss.
Frequency frequency_of(const Cells& value, const ValueTotal& total, double rows, double risk) {
  // The other half of the risk went to the parts that are not identified.
  const double z = normal_quantile(total.identified ? risk : risk / 2);
  // As in Wilson's interval, the second term keeps it honest where few draws went either way.
  const double margin =
      z * std::sqrt(total.linear.variance + std::pow(z * total.linear.largest_step, 2));
  const double centre = within(total.linear.rows, total.linear_sure);
  Limits interval = total.interval;
  add_to(interval,
         {within(centre - margin, total.linear_sure), within(centre + margin, total.linear_sure)});

  const double share = std::min(total.rows / rows, 1.0);
  Limits range{share, share};
  if (!total.identified) {
    range = {within((total.range.lower + total.linear_fitted) / rows, {0, share}),
             within((total.range.upper + total.linear_fitted) / rows, {share, 1})};
  }
  return {.value = value,
          .share = share,
          .lower = std::min(interval.lower / rows, range.lower),
          .upper = within(interval.upper / rows, {range.upper, 1}),
          .identified = total.identified,
          .range_lowest = range.lower,
          .range_highest = range.upper};
}

/// How often a release that was made with the codebook's mechanism is said not to fit it, roughly.
constexpr double kMisfitRisk = 1e-6;

/// The inputs of one block that count towards one value.
struct Part {
  ValueTotal* total = nullptr;
  InputSet inputs;
  /// The rows of the outputs that only these inputs can become, and of all that they can.
  Limits sure{0, 0};
};

double sum_over(const InputSet& set, const std::vector<double>& rows) {
  double sum = 0;
  for (const std::uint32_t x : set) {
    sum += rows[x];
  }
  return sum;
}

void limit_work(const Block& block, std::size_t values, std::uint64_t limit, const char* job) {
  if (values * block.channel.size() > limit) {
    throw InputError(
        message("too-many-inputs",
                "the codebook ties {} inputs together, which is too many to {} {} values: the "
                "product may be at most {}. Count fewer columns at a time, with {}",
                block.channel.size(), job, values, limit, option("columns")));
  }
}

std::vector<InputSet> sets_of(const std::vector<Part>& parts) {
  std::vector<InputSet> sets;
  std::ranges::transform(parts, std::back_inserter(sets), &Part::inputs);
  return sets;
}

void find_sure_limits(const Block& block, std::vector<Part>& parts) {
  std::vector<std::vector<Part*>> sources(block.released.size());
  for (Part& part : parts) {
    for (const std::uint32_t x : part.inputs) {
      for (const auto& [u, chance] : block.channel[x]) {
        if (sources[u].empty() || sources[u].back() != &part) {
          sources[u].push_back(&part);
        }
      }
    }
  }
  for (std::size_t u = 0; u < sources.size(); ++u) {
    const auto rows = static_cast<double>(block.released[u]);
    for (Part* part : sources[u]) {
      add_to(part->sure, {sources[u].size() == 1 ? rows : 0, rows});
    }
  }
}

class Estimator {
 public:
  Estimator(Estimate& result, double confidence) : result_(result), risk_(1 - confidence) {}

  /// `values` has the value that each of the block's inputs counts towards.
  void add(const Block& block, const std::vector<Cells>& values) {
    std::map<Cells, InputSet> by_value;
    for (std::uint32_t x = 0; x < values.size(); ++x) {
      by_value[values[x]].push_back(x);
    }
    std::vector<Part> parts;
    parts.reserve(by_value.size());
    for (auto& [value, inputs] : by_value) {
      parts.push_back({&totals_[value], std::move(inputs)});
    }
    if (block.rows > 0) {
      find_sure_limits(block, parts);
      add_parts(block, parts);
    }
  }

  void finish() {
    for (const auto& [value, total] : totals_) {
      result_.frequencies.push_back(
          frequency_of(value, total, static_cast<double>(result_.rows), risk_));
    }
  }

 private:
  void add_parts(const Block& block, const std::vector<Part>& parts) {
    limit_work(block, parts.size(), kMostEstimateWork, "estimate");
    std::vector<double> fitted = likeliest_rows(block);
    const LinearFit fit = fit_linearly(block, fitted, sets_of(parts));
    if (std::ranges::min(fit.rows) >= 0) {
      fitted = fit.rows;  // As good, and free of the search's slow approach.
    }
    result_.inputs += block.channel.size();
    result_.rank += fit.rank;

    std::vector<Part> open;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      ValueTotal& total = *parts[i].total;
      const double rows = within(sum_over(parts[i].inputs, fitted), parts[i].sure);
      total.rows += rows;
      if (const LinearEstimate& linear = fit.estimates[i]; linear.exists) {
        total.linear_fitted += rows;
        add_to(total.linear_sure, parts[i].sure);
        total.linear.rows += linear.rows;
        total.linear.variance += linear.variance;
        total.linear.largest_step = std::max(total.linear.largest_step, linear.largest_step);
      } else {
        open.push_back(parts[i]);
      }
    }
    const std::vector<double> expected = expected_outputs(block, fitted);
    check_fit(block, expected);
    if (!open.empty()) {
      add_ranges(block, expected, open);
    }
  }

  [[nodiscard]] double share_of(const Block& block) const {
    return static_cast<double>(block.rows) / static_cast<double>(result_.rows);
  }

  void check_fit(const Block& block, const std::vector<double>& expected) {
    for (std::size_t u = 0; u < expected.size(); ++u) {
      const Limits limits =
          chance_limits(block.released[u], block.rows, kMisfitRisk * share_of(block));
      const double chance = std::min(expected[u] / static_cast<double>(block.rows), 1.0);
      result_.fits = result_.fits && chance >= limits.lower && chance <= limits.upper;
    }
  }

  void add_ranges(const Block& block, const std::vector<double>& expected,
                  const std::vector<Part>& parts) const {
    limit_work(block, parts.size(), kMostRangeWork, "find the identified ranges of");
    const auto rows = static_cast<double>(block.rows);
    std::vector<Limits> as_fitted;
    std::vector<Limits> plausible;
    for (std::size_t u = 0; u < expected.size(); ++u) {
      const double chance = expected[u] / rows;
      const Limits limits =
          chance_limits(block.released[u], block.rows, risk_ / 2 * share_of(block));
      as_fitted.push_back({chance, chance});
      // With the fit inside them, the limits always admit some table.
      plausible.push_back({std::min(limits.lower, chance), std::max(limits.upper, chance)});
    }
    const std::vector<Limits> ranges = share_ranges(block, as_fitted, sets_of(parts));
    const std::vector<Limits> intervals = share_ranges(block, plausible, sets_of(parts));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const auto in_rows = [&](const Limits& shares) {
        return Limits{within(shares.lower * rows, parts[i].sure),
                      within(shares.upper * rows, parts[i].sure)};
      };
      parts[i].total->identified = false;
      add_to(parts[i].total->range, in_rows(ranges[i]));
      add_to(parts[i].total->interval, in_rows(intervals[i]));
    }
  }

  Estimate& result_;
  double risk_;
  std::map<Cells, ValueTotal> totals_;
};

}  // namespace

Estimate estimate(const Counts& released, const Codebook& codebook,
                  const EstimateOptions& options) {
  validate_confidence_level(options.confidence);
  Estimate result{options.columns.empty() ? codebook.useful : options.columns};
  // The secret's frequencies are not offered, even where the inputs have it.
  static_cast<void>(find_columns(union_of({codebook.keep, codebook.useful}), result.columns));
  const auto counted = find_columns(union_of({codebook.keep, codebook.inputs}), result.columns);

  const Blocks split = split_into_blocks(released, codebook);
  result.unseen_rows = split.unseen_rows;
  for (const Block& block : split.blocks) {
    result.rows += block.rows;
  }
  if (split.unseen_rows > 0 && (!options.skip_unseen || result.rows == 0)) {
    throw InputError(message(
        "unseen-outputs",
        "the codebook has no output {} in {}, and lacks the output of {} of the {} rows. Use the "
        "codebook of the mechanism that made the file{}",
        describe_cells(split.first_unseen),
        describe_cells(union_of({codebook.keep, codebook.columns})), split.unseen_rows,
        split.unseen_rows + result.rows,
        result.rows == 0 ? ""
                         : compose(", or give {} to leave those rows out", option("skip-unseen"))));
  }
  if (result.rows == 0) {
    throw InputError("the release has no rows of positive weight");
  }

  Estimator estimator(result, options.confidence);
  for (std::size_t b = 0; b < split.blocks.size(); ++b) {
    std::vector<Cells> values;
    values.reserve(split.inputs[b].size());
    for (const Cells& input : split.inputs[b]) {
      values.push_back(pick(input, counted));
    }
    estimator.add(split.blocks[b], values);
  }
  estimator.finish();
  return result;
}

}  // namespace leakbound
