#include "solver/priority/folded.h"

#include <algorithm>
#include <cmath>

namespace leakbound {
namespace {

void append(Sparse& entries, const Sparse& more, std::size_t offset, double factor) {
  for (const auto& [index, value] : more) {
    entries.push_back({static_cast<std::uint32_t>(offset + index), value * factor});
  }
}

void add_secret(Source& folded, const Source& source, double chance) {
  if (chance == 0) {
    return;
  }
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    append(folded.lifts[x], source.lifts[x], folded.secrets(), 1);
  }
  for (const double prior : source.secret_prior) {
    folded.secret_prior.push_back(chance * prior);
  }
}

}  // namespace

double reduced_cost(const PrioritySource& source, const Region& region,
                    const PriorityPrices& prices, const Sparse& posterior) {
  return reduced_cost(source.whole, region, prices.plain, posterior) +
         prices.imbalance * source.imbalance(posterior);
}

Folded fold(const PrioritySource& source, const Region& region, const PriorityPrices& prices) {
  const Source& whole = source.whole;
  const double beta = prices.plain.leakage;
  const double gamma = prices.imbalance;
  if (gamma == 0) {
    return {whole, region, prices.plain};
  }
  Folded folded{.source = {}, .region = region, .prices = prices.plain, .scale = 1 / (1 + gamma)};
  folded.source.mass = whole.mass;
  folded.source.lifts.resize(whole.inputs());
  add_secret(folded.source, whole, beta / (beta + gamma));
  add_secret(folded.source, source.first, gamma / (beta + gamma));
  folded.prices.leakage = folded.scale * (beta + gamma);
  folded.region.level *= std::max(beta / (beta + gamma), 0.1);

  const double rest = gamma * folded.scale;
  const std::size_t targets = whole.has_target() ? whole.target_values : whole.inputs();
  folded.source.target_values = targets + source.second.secrets();
  for (std::uint32_t x = 0; x < whole.inputs(); ++x) {
    double& price = folded.prices.inputs[x];
    price = folded.scale * price + entropy_term(folded.scale) + entropy_term(rest);
    Sparse second = source.second.lifts[x];
    for (auto& [s, chance] : second) {
      chance *= source.second.secret_prior[s];
      price -= rest * chance * std::log(source.second.secret_prior[s]);
    }
    Sparse& chances = folded.source.targets.emplace_back();
    append(chances, targets_of(whole, {{x, 1}}), 0, folded.scale);
    append(chances, second, targets, rest);
  }
  return folded;
}

}  // namespace leakbound
