#include "certify/population.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "base/uint128.h"
#include "certify/channel.h"
#include "certify/confidence_limits.h"
#include "certify/confidence_set.h"
#include "certify/held_out.h"
#include "certify/same_rows.h"
#include "certify/strata.h"
#include "certify/validate.h"
#include "coding/rules.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

using certify::Arc;
using certify::Limits;

mpz_class to_big(Uint128 value) {
  return (mpz_class(static_cast<unsigned long>(value >> 64U)) << 64U) +
         static_cast<unsigned long>(value);
}

/// The distributions P(.|s) that lie within the limits on the inputs and on one grouping of them.
class InputChances {
 public:
  InputChances(const std::vector<Limits>& limits, const certify::Grouping& grouping, std::size_t s)
      : limits_(&limits), group_of_(&grouping.group_of), groups_(grouping.chances[s].size()) {
    std::vector<std::uint64_t> least(groups_.size());
    for (std::uint32_t x = 0; x < limits.size(); ++x) {
      least[grouping.group_of[x]] += limits[x].low;
      groups_[grouping.group_of[x]].room += room_of(x);
    }
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      const auto [low, high] = grouping.chances[s][g];
      const std::uint64_t taken = std::max(low, least[g]);
      groups_[g].owed = taken - least[g];
      groups_[g].allowed = std::max(high, taken) - taken;
      spare_ -= std::min(spare_, taken);
    }
  }

  /// Every input has its least chance. What is left of certainty goes first to the inputs that
  /// seldomest, or oftenest, give this output, as far as their groups allow; with nested limits
  /// that greedy choice is the extreme. `arcs` are in order of rising weight.
  [[nodiscard]] std::pair<Uint128, Uint128> likelihood(const std::vector<Arc>& arcs) const {
    Uint128 low = 0;
    Pouring rising{groups_, spare_};
    for (const auto& [x, weight] : arcs) {
      low += Uint128{(*limits_)[x].low} * weight;
      rising.groups[(*group_of_)[x]].room -= room_of(x);
    }
    Uint128 high = low;
    // The inputs that never give this output.
    for (std::size_t g = 0; g < groups_.size(); ++g) {
      rising.pour(g, rising.groups[g].room);
    }
    for (const auto& [x, weight] : arcs) {
      low += Uint128{rising.pour((*group_of_)[x], room_of(x))} * weight;
    }
    Pouring falling{groups_, spare_};
    for (std::size_t i = arcs.size(); i-- > 0;) {
      const auto [x, weight] = arcs[i];
      high += Uint128{falling.pour((*group_of_)[x], room_of(x))} * weight;
    }
    return {low, high};
  }

 private:
  struct Group {
    std::uint64_t owed = 0;     ///< What it must get beyond its members' least chances.
    std::uint64_t allowed = 0;  ///< What it may get beyond that.
    Uint128 room = 0;           ///< What its members could take between them.
  };

  struct Pouring {
    std::vector<Group> groups;
    std::uint64_t spare;

    /// Returns how much of this room in group `g` is filled.
    std::uint64_t pour(std::size_t g, Uint128 room) {
      Group& group = groups[g];
      const auto owed = static_cast<std::uint64_t>(std::min<Uint128>(room, group.owed));
      const auto more =
          static_cast<std::uint64_t>(std::min<Uint128>({room - owed, group.allowed, spare}));
      group.owed -= owed;
      group.allowed -= more;
      spare -= more;
      return owed + more;
    }
  };

  [[nodiscard]] std::uint64_t room_of(std::uint32_t x) const {
    return (*limits_)[x].high - (*limits_)[x].low;
  }

  const std::vector<Limits>* limits_;
  const std::vector<std::uint32_t>* group_of_;
  std::vector<Group> groups_;
  std::uint64_t spare_ = certify::kCertain;
};

// The true distribution is within every grouping's limits, so each end is the tightest of theirs.
certify::Likelihood likelihood(const std::vector<InputChances>& groupings,
                               const std::vector<Arc>& arcs) {
  Uint128 least = 0;
  Uint128 most = ~Uint128{0};
  for (const InputChances& chances : groupings) {
    const auto [low, high] = chances.likelihood(arcs);
    least = std::max(least, low);
    most = std::min(most, high);
  }
  return {to_big(least), to_big(most)};
}

void add_unproven(const Stratum& stratum, std::set<std::uint32_t>& unproven) {
  const MechanismSpec& spec = stratum.spec;
  const certify::Channel channel = certify::whole_channel(spec);
  const auto samples = certify::samples_of(stratum.counts, spec.secret, certify::inputs_of(spec),
                                           spec.survey_weight);
  std::vector<bool> fails(channel.arcs.size());
  for (const auto& set : certify::confidence_sets(samples, spec.confidence.value())) {
    const certify::OutputJudge judge(spec.criterion, set.prior);
    std::vector<std::vector<InputChances>> chances(set.inputs.size());
    for (std::size_t s = 0; s < chances.size(); ++s) {
      for (const certify::Grouping& grouping : set.groupings) {
        chances[s].emplace_back(set.inputs[s], grouping, s);
      }
    }
    for (std::size_t u = 0; u < channel.arcs.size(); ++u) {
      std::vector<certify::Likelihood> output;
      output.reserve(chances.size());
      for (const auto& given_secret : chances) {
        output.push_back(likelihood(given_secret, channel.arcs[u]));
      }
      fails[u] = fails[u] || !judge.must_hold(output);
    }
  }
  for (std::size_t listed = 0; listed < spec.outputs.size(); ++listed) {
    if (fails[channel.distinct[listed]]) {
      unproven.insert(stratum.outputs[listed]);
    }
  }
}

// The kernel is fixed before a new table is drawn, so each P(u|s) is simply the mean of a bounded
// quantity, one draw per row, and has much tighter limits than a confidence set would give it.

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

void validate_confidence(double confidence, const Criterion& criterion) {
  if (const bool is_probability = confidence > 0 && confidence < 1; !is_probability) {
    throw InputError(fmt::format(
        "the confidence is {}, but must lie strictly between 0 and 1, such as 0.95", confidence));
  }
  if (!has_trait(criterion.name, &CriterionTraits::takes_confidence)) {
    std::vector<std::string> names = criteria_with(&CriterionTraits::takes_confidence);
    std::erase_if(names, [](const std::string& name) {
      return has_trait(name, &CriterionTraits::needs_held_out_rows);
    });
    throw InputError(fmt::format(
        "a confidence can be given for {} and {}, but not for {}; choose one of those, or leave "
        "the confidence out",
        fmt::join(names.begin(), names.end() - 1, ", "), names.back(), in_quotes(criterion.name)));
  }
}

std::optional<std::string> population_excess(const Counts& counts, const MechanismSpec& spec) {
  validate_confidence(spec.confidence.value(), spec.criterion);
  if (spec.learned) {
    return held_out_excess(counts, spec);
  }
  if (traits_of(spec.criterion).needs_held_out_rows) {
    return "only the held-out rows of a learned mechanism can show " + spec.criterion.name;
  }
  std::set<std::uint32_t> unproven;
  for (const Stratum& stratum : split_for_confidence(counts, spec)) {
    add_unproven(stratum, unproven);
  }
  if (unproven.empty()) {
    return std::nullopt;
  }
  return fmt::format(
      "at a confidence of {}, {} rows do not rule out that {} is above {} at {} of the {} outputs, "
      "such as {}; design it again on this table",
      *spec.confidence, counts.total().to_string(), spec.criterion.name, spec.criterion.epsilon,
      unproven.size(), spec.outputs.size(), describe_cells(spec.outputs[*unproven.begin()]));
}

bool is_within_sampling_noise(const Counts& counts, const MechanismSpec& spec) {
  validate_confidence(spec.confidence.value(), spec.criterion);
  if (!counts_rows(counts) || was_learned_from(counts, spec)) {
    return false;
  }
  if (traits_of(spec.criterion).needs_held_out_rows) {
    const std::map<Cells, Counts> given = split_counts(counts, spec.given);
    return spec.learned && std::ranges::none_of(given, [&](const auto& stratum) {
             return refutes_parity(stratum.second, spec,
                                   kFalseAlarms / static_cast<double>(given.size()));
           });
  }
  const std::vector<Stratum> strata = split_for_confidence(counts, spec);
  return std::ranges::all_of(strata, [&](const Stratum& stratum) {
    const certify::Channel channel = certify::whole_channel(stratum.spec);
    const auto samples = certify::samples_of(stratum.counts, stratum.spec.secret,
                                             certify::inputs_of(stratum.spec), spec.survey_weight);
    const double risk = kFalseAlarms / static_cast<double>(strata.size() * samples.size());
    return std::ranges::all_of(samples, [&](const certify::Sample& sample) {
      return may_hold(sample, channel, stratum.spec.criterion, risk);
    });
  });
}

}  // namespace leakbound
