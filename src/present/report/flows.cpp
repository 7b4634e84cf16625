#include "present/report/flows.h"

#include <algorithm>
#include <array>
#include <utility>

#include "certify/joint.h"
#include "certify/later_table.h"
#include "model/columns.h"

namespace leakbound::reporting {
namespace {

using Pair = std::pair<std::uint32_t, std::uint32_t>;

/// The joint distribution of the secret and of what a reader sees.
class Guesser {
 public:
  using View = std::array<std::uint32_t, 2>;

  void add(const View& view, std::uint32_t secret, double share) {
    shares_[{view, secret}] += share;
  }

  [[nodiscard]] double chance_of_being_right() const {
    std::map<View, double> best;
    for (const auto& [key, share] : shares_) {
      best[key.first] = std::max(best[key.first], share);
    }
    double sum = 0;
    for (const auto& [view, share] : best) {
      sum += share;
    }
    return std::min(sum, 1.0);
  }

 private:
  std::map<std::pair<View, std::uint32_t>, double> shares_;
};

}  // namespace

Flows flows_of(const Counts& counts, const MechanismSpec& spec) {
  certify::Alphabet secrets(find_columns(counts.columns(), spec.secret));
  certify::Alphabet values(find_columns(counts.columns(), spec.useful));
  certify::Alphabet strata(find_columns(counts.columns(), spec.keep));
  certify::Alphabet texts = certify::Alphabet::of_width(spec.columns.size());
  std::vector<std::uint32_t> text_of;
  text_of.reserve(spec.outputs.size());
  for (const Cells& cells : spec.outputs) {
    text_of.push_back(texts.add(cells));
  }

  Flows result;
  const KernelRows kernel(spec, counts.columns());
  std::map<Pair, std::uint32_t> outputs;
  std::map<Pair, double> shares;
  Guesser nothing;
  Guesser kept;
  Guesser before;
  Guesser after;
  Guesser both;
  for (const auto& [cells, weight] : counts) {
    const double share = weight.to_double() / counts.total().to_double();
    const std::uint32_t s = secrets.add(cells);
    const std::uint32_t y = values.add(cells);
    const std::uint32_t k = strata.add(cells);
    nothing.add({}, s, share);
    kept.add({k}, s, share);
    before.add({k, y}, s, share);
    const KernelRow& row = *kernel.find(cells);
    for (std::size_t arc = 0; arc < row.outputs.size(); ++arc) {
      const auto [entry, is_new] = outputs.try_emplace({k, text_of[row.outputs[arc]]},
                                                       static_cast<std::uint32_t>(outputs.size()));
      if (is_new) {
        result.outputs.push_back({strata.tuple(k), spec.outputs[row.outputs[arc]]});
      }
      const std::uint32_t u = entry->second;
      const double part = share * (static_cast<double>(row.weights[arc]) / kKernelDenominator);
      shares[{y, u}] += part;
      after.add({u}, s, part);
      both.add({u, y}, s, part);
    }
  }
  for (std::uint32_t y = 0; y < values.size(); ++y) {
    result.values.push_back(values.tuple(y));
  }
  for (const auto& [pair, share] : shares) {
    result.flows.push_back({pair.first, pair.second, share});
  }
  result.guesses = {nothing.chance_of_being_right(), kept.chance_of_being_right(),
                    before.chance_of_being_right(), after.chance_of_being_right(),
                    both.chance_of_being_right()};
  return result;
}

double changed_share(const Flows& flows) {
  double changed = 0;
  for (const Flow& flow : flows.flows) {
    const Cells& value = flows.values[flow.value];
    for (std::size_t column = 0; column < value.size(); ++column) {
      if (value[column] != flows.outputs[flow.output].cells[column]) {
        changed += flow.share / static_cast<double>(value.size());
      }
    }
  }
  return changed;
}

}  // namespace leakbound::reporting
