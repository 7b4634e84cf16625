// The kernel is fixed before a new table is drawn, so each P(u|s) is simply the mean of a bounded
// quantity, one draw per row, and has much tighter limits than a confidence set would give it.

#include <algorithm>
#include <cstdint>
#include <vector>

#include "certify/channel.h"
#include "certify/confidence_set.h"
#include "certify/output_limits.h"
#include "certify/population.h"
#include "certify/strata.h"
#include "coding/rules.h"

namespace leakbound {
namespace {

using certify::Limits;

// How often a table from a population that meets the bound may be taken for one that does not.
constexpr double kFalseAlarms = 0.01;

// `arcs` are in order of rising weight. `mean_weight` is that of a row.
certify::Likelihood likelihood_of_arcs(const std::vector<certify::Arc>& arcs,
                                       const certify::SecretRows& rows, Limits mean_weight,
                                       double risk) {
  std::vector<certify::Arc> open = arcs;
  std::erase_if(open, [&](const certify::Arc& arc) { return !rows.is_possible[arc.input]; });
  if (open.empty()) {
    return {};
  }
  const bool takes_all = std::ssize(open) == std::ranges::count(rows.is_possible, true);
  const std::uint64_t least = takes_all ? open.front().weight : 0;
  const std::uint64_t range = std::max<std::uint64_t>(open.back().weight - least, 1);
  long double sum = 0;
  for (const auto& [x, weight] : open) {
    if (const auto seen = rows.weights.find(x); seen != rows.weights.end()) {
      sum += seen->second * static_cast<long double>(weight - least) / range;
    }
  }
  const Limits share = quotient(certify::mean_limits({rows.number, sum, false}, risk), mean_weight);
  const mpz_class base = mpz_class(least) * certify::kCertain;
  return {base + mpz_class(range) * share.low, base + mpz_class(range) * share.high};
}

bool may_hold(const certify::Sample& sample, const certify::Channel& channel,
              const Criterion& criterion, double risk) {
  // Two limits on each likelihood, on each secret value's share and on its mean weight.
  const double each =
      risk / static_cast<double>(2 * sample.secrets.size() * (channel.arcs.size() + 2));
  std::vector<Limits> mean_weights;
  std::vector<Limits> prior;
  for (const certify::SecretRows& rows : sample.secrets) {
    long double sum = 0;
    for (const auto& [x, weight] : rows.weights) {
      sum += weight;
    }
    mean_weights.push_back(sample.is_weighted
                               ? certify::mean_limits({rows.number, sum, false}, each)
                               : Limits{certify::kCertain, certify::kCertain});
    const certify::Draws of_value{sample.rows, static_cast<long double>(rows.number)};
    prior.push_back(product(mean_limits(of_value, each), mean_weights.back()));
  }
  const certify::OutputJudge judge(criterion, certify::as_shares(prior));
  return std::ranges::all_of(channel.arcs, [&](const auto& arcs) {
    std::vector<certify::Likelihood> output;
    output.reserve(sample.secrets.size());
    for (std::size_t s = 0; s < sample.secrets.size(); ++s) {
      output.push_back(likelihood_of_arcs(arcs, sample.secrets[s], mean_weights[s], each));
    }
    return judge.may_hold(output);
  });
}

}  // namespace

bool is_within_sampling_noise(const Counts& counts, const MechanismSpec& spec) {
  validate_confidence(spec.confidence.value(), spec.criterion);
  if (!counts_rows(counts)) {
    return false;
  }
  const std::vector<Stratum> strata = split_by_keep(counts, spec);
  return std::ranges::all_of(strata, [&](const Stratum& stratum) {
    const certify::Channel channel = certify::whole_channel(stratum.spec);
    const auto samples = certify::samples_of(stratum.counts, spec.secret,
                                             certify::inputs_of(stratum.spec), spec.survey_weight);
    const double risk = kFalseAlarms / static_cast<double>(strata.size() * samples.size());
    return std::ranges::all_of(samples, [&](const certify::Sample& sample) {
      return may_hold(sample, channel, spec.criterion, risk);
    });
  });
}

}  // namespace leakbound
