#include "solver/priority/parts.h"

#include <algorithm>

namespace leakbound {
namespace {

Source with_part_as_secret(const Source& whole, const std::vector<std::uint32_t>& part_of) {
  Source source = whole;
  source.secret_prior.assign(*std::ranges::max_element(part_of) + 1, 0);
  for (std::size_t s = 0; s < whole.secrets(); ++s) {
    source.secret_prior[part_of[s]] += whole.secret_prior[s];
  }
  for (Sparse& lifts : source.lifts) {
    for (auto& [s, lift] : lifts) {
      lift *= whole.secret_prior[s];
      s = part_of[s];
    }
    // Inputs that fix the same part must get exactly the same lift, since the solver relies on
    // pooling to leave one input for each pair of a secret and a target value.
    lifts = normalised(compacted(std::move(lifts)));
    for (auto& [s, lift] : lifts) {
      lift /= source.secret_prior[s];
    }
  }
  return source;
}

double divergence_of(const Source& source, const Sparse& output) {
  const Region measure{.divergence = Divergence::relative_entropy()};
  return measure.divergence_of(lifts_of(source, output), source.secret_prior);
}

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

PrioritySource::PrioritySource(const Source& source, SecretParts secret_parts)
    : whole(source),
      parts(std::move(secret_parts)),
      first(with_part_as_secret(source, parts.first_of)),
      second(with_part_as_secret(source, parts.second_of)) {}

double PrioritySource::imbalance(const Sparse& output) const {
  // Where S2 is a function of S1, only exact ties are allowed, so rounding must not hide one.
  constexpr double kRounding = 1e-14;
  const double difference = divergence_of(first, output) - divergence_of(second, output);
  return std::abs(difference) < kRounding ? 0 : difference;
}

double PrioritySource::imbalance(const Mixture& mixture) const {
  double mean = 0;
  for (const Sparse& output : mixture) {
    mean += sum(output) * imbalance(output);
  }
  return mean;
}

double PrioritySource::shared_information() const {
  const auto secret_entropy = [](const Source& source) {
    return entropy(to_sparse(source.secret_prior));
  };
  return secret_entropy(first) + secret_entropy(second) - secret_entropy(whole);
}

// The condition is that each s has the lift of its own S2. Those differences of lifts have mean
// zero, so when they are shrunk enough and added to 1, they are the lifts of some secret.
Source PrioritySource::first_given_second() const {
  Source source = whole;
  for (std::uint32_t x = 0; x < whole.inputs(); ++x) {
    const std::vector<double> of_second = lifts_of(second, {{x, 1}});
    Sparse& lifts = source.lifts[x];
    lifts.clear();
    const std::vector<double> own = lifts_of(whole, {{x, 1}});
    for (std::uint32_t s = 0; s < whole.secrets(); ++s) {
      const std::uint32_t part = parts.second_of[s];
      lifts.push_back({s, 1 + (own[s] - of_second[part]) * second.secret_prior[part] / 2});
    }
  }
  return source;
}

double leakage_of(const Source& source, const Mixture& mixture) {
  double mean = 0;
  for (const Sparse& output : mixture) {
    mean += sum(output) * divergence_of(source, output);
  }
  return mean;
}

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
