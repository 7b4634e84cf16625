#include "certify/population.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "base/uint128.h"
#include "certify/confidence_set.h"
#include "certify/kernel_columns.h"
#include "certify/output_limits.h"
#include "certify/strata.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

using certify::Arc;
using certify::Limits;

mpz_class to_big(Uint128 value) {
  return (mpz_class(static_cast<unsigned long>(value >> 64U)) << 64U) +
         static_cast<unsigned long>(value);
}

/// The distributions P(.|s) that lie within the limits.
class InputChances {
 public:
  explicit InputChances(const std::vector<Limits>& limits) : limits_(&limits) {
    for (const auto& [low, high] : limits) {
      spare_ -= std::min(spare_, low);
      room_ += high - low;
    }
  }

  /// Every input has its least chance, and what is left of certainty goes first to the inputs that
  /// seldomest, or oftenest, give this output. `arcs` are in order of rising weight.
  [[nodiscard]] certify::Likelihood likelihood(const std::vector<Arc>& arcs) const {
    Uint128 base = 0;
    Uint128 room_elsewhere = room_;
    for (const auto& [x, weight] : arcs) {
      base += Uint128{(*limits_)[x].low} * weight;
      room_elsewhere -= room_of(x);
    }
    const auto forced =
        static_cast<std::uint64_t>(spare_ - std::min<Uint128>(spare_, room_elsewhere));
    return {to_big(base + poured(arcs.begin(), arcs.end(), forced)),
            to_big(base + poured(arcs.rbegin(), arcs.rend(), spare_))};
  }

 private:
  [[nodiscard]] std::uint64_t room_of(std::uint32_t x) const {
    return (*limits_)[x].high - (*limits_)[x].low;
  }

  template <typename Iterator>
  [[nodiscard]] Uint128 poured(Iterator arc, Iterator end, std::uint64_t amount) const {
    Uint128 total = 0;
    for (; arc != end && amount > 0; ++arc) {
      const std::uint64_t taken = std::min(amount, room_of(arc->input));
      total += Uint128{taken} * arc->weight;
      amount -= taken;
    }
    return total;
  }

  const std::vector<Limits>* limits_;
  std::uint64_t spare_ = certify::kCertain;
  Uint128 room_ = 0;
};

void add_unproven(const Stratum& stratum, std::set<std::uint32_t>& unproven) {
  const MechanismSpec& spec = stratum.spec;
  const certify::Channel channel = certify::whole_channel(spec);
  const auto samples = certify::samples_of(stratum.counts, spec.secret, certify::inputs_of(spec),
                                           spec.survey_weight);
  std::vector<bool> fails(channel.arcs.size());
  for (const auto& set : certify::confidence_sets(samples, spec.confidence.value())) {
    const certify::OutputJudge judge(spec.criterion, set.prior);
    const std::vector<InputChances> chances(set.inputs.begin(), set.inputs.end());
    for (std::size_t u = 0; u < channel.arcs.size(); ++u) {
      std::vector<certify::Likelihood> output;
      output.reserve(chances.size());
      for (const InputChances& given_secret : chances) {
        output.push_back(given_secret.likelihood(channel.arcs[u]));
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

}  // namespace

void validate_confidence(double confidence, const Criterion& criterion) {
  if (const bool is_probability = confidence > 0 && confidence < 1; !is_probability) {
    throw InputError(fmt::format(
        "the confidence is {}, but must lie strictly between 0 and 1, such as 0.95", confidence));
  }
  if (!certify::has_population_bound(criterion.name)) {
    throw InputError(fmt::format(
        "a confidence can be given for lift, max-lift, l1 and ldp, but not for {}; choose one of "
        "those, or leave the confidence out",
        in_quotes(criterion.name)));
  }
}

std::optional<std::string> population_excess(const Counts& counts, const MechanismSpec& spec) {
  validate_confidence(spec.confidence.value(), spec.criterion);
  std::set<std::uint32_t> unproven;
  for (const Stratum& stratum : split_by_keep(counts, spec)) {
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

}  // namespace leakbound
