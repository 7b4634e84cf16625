// Given the rows' secrets, the chance that a kernel gives a row some set of outputs is an
// independent draw from a known range. Each criterion is a list of linear inequalities in the means
// of such draws, and each inequality is tested as a whole, by a bound on its tail. A kernel that
// breaks the bound breaks some one inequality, so the inequalities need not share the risk.

#include "certify/held_out.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <span>

#include "base/text.h"
#include "base/wording.h"
#include "certify/channel.h"
#include "certify/confidence_set.h"
#include "certify/information.h"
#include "certify/sum_tail.h"
#include "coding/encoder.h"
#include "coding/rules.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {

/// What the rows of one secret value show of the chance of a set of outputs.
struct MeanOfDraws {
  double mean = 0;
  /// No less than the variance of `mean`.
  double variance = 0;
  /// The most that one row can move it.
  double step = 0;
  /// Without enough rows, the true mean is within this of `mean` for certain.
  double reach = 0;
};

namespace {

// How the risk is divided. The inequality itself gets the rest.
constexpr double kHeldOutRiskOfPrior = 0.1;
constexpr double kHeldOutRiskOfVariances = 0.1;
/// Relative to the terms of an inequality. A mean of at most 256 cells loses 3e-14 at worst.
constexpr double kHeldOutRounding = 1e-12;
/// Fewer rows than this say less than the range of the kernel does.
constexpr double kFewestTellingRows = 4;
/// A smaller bound is a stricter one, and this one keeps every product finite.
constexpr double kLargestExponent = 200;

/// `outputs` has a bit for each output of the set. The limit on the variance fails with a chance of
/// at most twice e^-of_variance.
MeanOfDraws mean_of_draws(const HeldOutRows& secret, unsigned outputs, double of_variance) {
  double least = 1;
  double most = 0;
  double sum = 0;
  double rows = 0;
  for (std::size_t cell = 0; cell < secret.rows.size(); ++cell) {
    // The chances are multiples of 2^-52, so this sum is exact.
    double chance = 0;
    for (unsigned rest = outputs; rest != 0; rest &= rest - 1) {
      chance += secret.kernel[cell][static_cast<std::size_t>(std::countr_zero(rest))];
    }
    least = std::min(least, chance);
    most = std::max(most, chance);
    sum += secret.rows[cell] * chance;
    rows += secret.rows[cell];
  }
  const double range = most - least;
  if (rows < kFewestTellingRows || range <= 0) {
    return {.mean = (least + most) / 2, .reach = range / 2};
  }
  // On a range of 1, draws with a mean of q vary by at most q(1 - q). Chernoff's bound on the lower
  // tail, P(seen <= q - sqrt(2 q L / n)) <= e^-L, limits how far q is from the nearer end.
  const double mean = sum / rows;
  const double seen = std::max(std::min(mean - least, most - mean) / range, 0.0);
  const double doubt = of_variance / (2 * rows);
  const double q = std::min(std::pow(std::sqrt(seen + doubt) + std::sqrt(doubt), 2), 0.5);
  return {.mean = mean, .variance = range * range * q * (1 - q) / rows, .step = range / rows};
}

/// By each of `secrets`. Throws InputError unless the kernel has a row for every cell and secret.
std::vector<HeldOutRows> rows_by_secret(const Counts& counts, const MechanismSpec& spec,
                                        const Counts& secrets) {
  const certify::Channel channel = certify::whole_channel(spec);
  if (channel.arcs.size() > kMostLearnedOutputs) {
    throw InputError(
        fmt::format("a learned mechanism has at most {} outputs", kMostLearnedOutputs));
  }
  std::map<Cells, std::vector<double>> chances;
  for (const KernelRow& row : spec.kernel) {
    chances[row.input].resize(channel.arcs.size());
  }
  for (std::size_t output = 0; output < channel.arcs.size(); ++output) {
    for (const auto& [input, weight] : channel.arcs[output]) {
      chances[spec.kernel[input].input][output] = static_cast<double>(weight) / kKernelDenominator;
    }
  }
  const Columns both = union_of({secrets.columns(), spec.useful});
  const Counts selected = counts.select(both);
  const std::map<Cells, Weight> found(selected.begin(), selected.end());
  const std::vector<std::size_t> read = find_columns(both, spec.reads);
  std::vector<HeldOutRows> all;
  double taken = 0;
  for (const auto& [secret, weight] : secrets) {
    HeldOutRows& own = all.emplace_back();
    Cells cells = secret;
    cells.emplace_back();
    for (std::size_t cell = 0; cell < spec.learned->encoder.cells(); ++cell) {
      cells.back() = cell_label(cell);
      const auto row = chances.find(pick(cells, read));
      if (row == chances.end()) {
        throw InputError("the kernel has no row for " + describe_cells(pick(cells, read)));
      }
      own.kernel.push_back(row->second);
      taken += own.rows.emplace_back(found.contains(cells) ? found.at(cells).to_double() : 0);
    }
  }
  if (!counts_rows(counts) || taken != counts.total().to_double()) {
    throw InputError(
        "the held-out counts must be whole rows, of the mechanism's own cells and secrets");
  }
  return all;
}

}  // namespace

HeldOutTest::HeldOutTest(const std::vector<std::uint64_t>& sizes, const Criterion& criterion,
                         double confidence)
    : id_(traits_of(criterion).id),
      limit_(std::min(certify::limit_of(criterion.epsilon), kLargestExponent)),
      lower_(
          std::min(certify::limit_of(criterion.epsilon_lower.value_or(criterion.epsilon)), limit_)),
      upper_(std::min(certify::limit_of(criterion.epsilon_upper.value_or(criterion.epsilon)),
                      limit_)) {
  // The double may lie below the decimal that it stands for.
  const double risk = 1 - confidence - std::numeric_limits<double>::epsilon();
  const bool is_about_pairs = id_ == CriterionId::kParity || id_ == CriterionId::kLdp;
  const double variances = is_about_pairs ? 2 : static_cast<double>(sizes.size());
  of_variance_ = std::log(2 * variances / (kHeldOutRiskOfVariances * risk));
  of_inequality_ =
      -std::log(risk * (1 - kHeldOutRiskOfVariances - (is_about_pairs ? 0 : kHeldOutRiskOfPrior)));
  if (is_about_pairs) {
    return;
  }
  const std::uint64_t rows = std::reduce(sizes.begin(), sizes.end());
  std::vector<certify::Limits> shares;
  shares.reserve(sizes.size());
  for (const std::uint64_t size : sizes) {
    shares.push_back(certify::share_limits({rows, static_cast<long double>(size)},
                                           kHeldOutRiskOfPrior * risk / 2));
  }
  for (const auto& [low, high] : certify::as_shares(shares)) {
    least_prior_.push_back(static_cast<double>(low) / static_cast<double>(certify::kCertain));
    most_prior_.push_back(static_cast<double>(high) / static_cast<double>(certify::kCertain));
  }
}

std::vector<MeanOfDraws> HeldOutTest::estimates(const std::vector<HeldOutRows>& secrets,
                                                unsigned outputs) const {
  std::vector<MeanOfDraws> each;
  each.reserve(secrets.size());
  for (const HeldOutRows& secret : secrets) {
    each.push_back(mean_of_draws(secret, outputs, of_variance_));
  }
  return each;
}

/// Over the priors within the limits.
double HeldOutTest::extreme_mean(const std::vector<double>& values, bool is_greatest) const {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t s) { return is_greatest ? -values[s] : values[s]; });
  double left = std::max(1 - std::reduce(least_prior_.begin(), least_prior_.end()), 0.0);
  double mean = 0;
  for (const std::size_t s : order) {
    const double more = std::min(left, most_prior_[s] - least_prior_[s]);
    left -= more;
    mean += (least_prior_[s] + more) * values[s];
  }
  return mean;
}

/// mean[s] <= factor * mean[t] + allowance, for every pair.
bool HeldOutTest::shows_pairs(const std::vector<MeanOfDraws>& each, double factor,
                              double allowance) const {
  for (const MeanOfDraws& first : each) {
    for (const MeanOfDraws& second : each) {
      const double slack = factor * (second.mean - second.reach) + allowance - first.mean -
                           first.reach - kHeldOutRounding * (first.mean + factor * second.mean);
      if (&first != &second &&
          !is_beyond_chance(slack,
                            {first.variance + factor * factor * second.variance,
                             std::max(first.step, factor * second.step)},
                            of_inequality_)) {
        return false;
      }
    }
  }
  return true;
}

/// sign * (mean[s] - factor * (the mean over the prior)) <= 0, for every s.
bool HeldOutTest::shows_lifts(const std::vector<MeanOfDraws>& each, double sign,
                              double factor) const {
  std::vector<double> means;
  means.reserve(each.size());
  for (const MeanOfDraws& one : each) {
    means.push_back(one.mean - sign * one.reach);
  }
  const double overall = factor * extreme_mean(means, sign < 0);
  for (std::size_t s = 0; s < each.size(); ++s) {
    double variance = 0;
    double step = 0;
    for (std::size_t t = 0; t < each.size(); ++t) {
      const double weight = t == s ? std::max(std::abs(1 - factor * least_prior_[t]),
                                              std::abs(1 - factor * most_prior_[t]))
                                   : factor * most_prior_[t];
      variance += weight * weight * each[t].variance;
      step = std::max(step, weight * each[t].step);
    }
    const double slack = sign * (overall - each[s].mean) - each[s].reach -
                         kHeldOutRounding * (each[s].mean + overall);
    if (!is_beyond_chance(slack, {variance, step}, of_inequality_)) {
      return false;
    }
  }
  return true;
}

/// The sum of P(s) |mean[s] - P(u)| is at most limit * P(u). That is one linear inequality for each
/// choice of signs, and in each the weight of mean[s] is at most P(s) (2 (1 - P(s)) + limit).
bool HeldOutTest::shows_distance(const std::vector<MeanOfDraws>& each) const {
  std::vector<double> means;
  double variance = 0;
  double step = 0;
  double reach = 0;
  for (std::size_t s = 0; s < each.size(); ++s) {
    const double weight = most_prior_[s] * (2 * (1 - least_prior_[s]) + limit_);
    means.push_back(each[s].mean);
    variance += weight * weight * each[s].variance;
    step = std::max(step, weight * each[s].step);
    reach += weight * each[s].reach;
  }
  const double least = extreme_mean(means, false);
  const double most = extreme_mean(means, true);
  std::vector<double> excesses;
  excesses.reserve(means.size());
  for (const double mean : means) {
    excesses.push_back(
        std::max(std::abs(mean - least) - limit_ * least, std::abs(mean - most) - limit_ * most));
  }
  const double slack =
      -extreme_mean(excesses, true) - reach - kHeldOutRounding * (2 + limit_) * most;
  return is_beyond_chance(slack, {variance, step}, of_inequality_);
}

bool HeldOutTest::shows(const std::vector<MeanOfDraws>& each) const {
  switch (id_) {
    case CriterionId::kParity:
      return shows_pairs(each, 1, limit_);
    case CriterionId::kLdp:
      return shows_pairs(each, std::exp(limit_), 0);
    case CriterionId::kLift:
      return shows_lifts(each, 1, std::exp(upper_)) && shows_lifts(each, -1, std::exp(-lower_));
    case CriterionId::kMaxLift:
      return shows_lifts(each, 1, std::exp(upper_));
    case CriterionId::kL1:
      return shows_distance(each);
    default:
      throw Error("the certificate has no held-out test for this criterion");
  }
}

bool HeldOutTest::passes(const std::vector<HeldOutRows>& secrets) const {
  const unsigned every_output = (1U << secrets.front().kernel.front().size()) - 1;
  // Parity is a bound on every set of outputs. Each pair of secrets is taken in both orders, so the
  // sets without the last output stand for those with it. The other criteria bound each output.
  const bool takes_sets = id_ == CriterionId::kParity;
  for (unsigned outputs = 1; outputs <= (takes_sets ? every_output / 2 : every_output);
       outputs = takes_sets ? outputs + 1 : 2 * outputs) {
    if (secrets.size() > 1 && !shows(estimates(secrets, outputs))) {
      return false;
    }
  }
  return true;
}

GivenTest::GivenTest(const std::vector<std::uint64_t>& sizes,
                     const std::vector<std::size_t>& strata, const Criterion& criterion,
                     double confidence) {
  for (std::ptrdiff_t first = 0, end = 0; first < std::ssize(sizes); first = end) {
    end = std::ranges::upper_bound(strata, strata.begin()[first]) - strata.begin();
    if (end - first > 1) {
      strata_.push_back(
          {first, end,
           HeldOutTest({sizes.begin() + first, sizes.begin() + end}, criterion, confidence)});
    }
  }
}

bool GivenTest::passes(const std::vector<HeldOutRows>& pairs) const {
  return std::ranges::all_of(strata_, [&](const Stratum& stratum) {
    return stratum.end - stratum.first == std::ssize(pairs)
               ? stratum.test.passes(pairs)
               : stratum.test.passes({pairs.begin() + stratum.first, pairs.begin() + stratum.end});
  });
}

std::vector<std::size_t> number_strata(const std::vector<Cells>& tuples, std::size_t width) {
  std::vector<std::size_t> strata(tuples.size());
  for (std::size_t i = 1; i < tuples.size(); ++i) {
    const bool is_same = std::ranges::equal(std::span(tuples[i]).first(width),
                                            std::span(tuples[i - 1]).first(width));
    strata[i] = strata[i - 1] + (is_same ? 0 : 1);
  }
  return strata;
}

std::optional<std::string> held_out_excess(const Counts& counts, const MechanismSpec& spec) {
  // A secret value that only the other rows of the table have is covered too.
  const Counts pairs = spec.learned->whole_table.select(union_of({spec.given, spec.secret}));
  std::vector<Cells> tuples;
  for (const auto& [cells, weight] : pairs) {
    tuples.push_back(cells);
  }
  const std::vector<HeldOutRows> secrets = rows_by_secret(counts, spec, pairs);
  std::vector<std::uint64_t> sizes;
  sizes.reserve(secrets.size());
  for (const HeldOutRows& secret : secrets) {
    sizes.push_back(
        static_cast<std::uint64_t>(std::reduce(secret.rows.begin(), secret.rows.end())));
  }
  if (GivenTest(sizes, number_strata(tuples, spec.given.size()), spec.criterion,
                spec.confidence.value())
          .passes(secrets)) {
    return std::nullopt;
  }
  return fmt::format(
      "at a confidence of {}, the {} do not rule out that {} is above {}; learn it again",
      *spec.confidence, counted(counts.total().count().value(), "held-out row"),
      spec.criterion.name, spec.criterion.epsilon);
}

bool refutes_parity(const Counts& counts, const MechanismSpec& spec, double risk) {
  const Counts values = counts.select(spec.secret);
  const std::vector<HeldOutRows> secrets = rows_by_secret(counts, spec, values);
  const unsigned sets = (1U << secrets.front().kernel.front().size()) / 2;
  // Any inequality may seem broken by chance, so here they do share the risk: each has its own, and
  // four for its two variances.
  const double of_risk =
      std::log(5 * sets * std::pow(static_cast<double>(secrets.size()), 2) / risk);
  for (unsigned outputs = 1; outputs < sets; ++outputs) {
    std::vector<MeanOfDraws> each;
    each.reserve(secrets.size());
    for (const HeldOutRows& secret : secrets) {
      each.push_back(mean_of_draws(secret, outputs, of_risk));
    }
    for (const MeanOfDraws& first : each) {
      for (const MeanOfDraws& second : each) {
        const double excess = first.mean - first.reach - second.mean - second.reach -
                              certify::limit_of(spec.criterion.epsilon);
        if (excess > 0 &&
            is_beyond_chance(excess,
                             {first.variance + second.variance, std::max(first.step, second.step)},
                             of_risk)) {
          return true;
        }
      }
    }
  }
  return false;
}

}  // namespace leakbound
