#include "methods/representation/outputs.h"

#include <fmt/format.h>

#include <algorithm>

#include "leakbound/error.h"
#include "methods/representation/functions.h"

namespace leakbound::representation {
namespace {

constexpr double kTolerance = 1e-9;

// What U shows beside its function: nothing, or one part of the secret.
struct Showing {
  double chance;
  Sparse posterior;  // Of S. The function adds nothing to it.
};

std::vector<Showing> showings_of(const Joint& joint, const Representation& r) {
  const double rest = 1 - r.useful_share;
  std::vector<Showing> showings{{rest * (1 - r.secret_share), to_sparse(joint.secret_prior)}};
  std::map<std::uint32_t, Sparse> parts;
  if (r.secret_share > 0) {
    for (const std::uint32_t s : joint.secrets) {
      parts[r.shown[s]].push_back({s, joint.secret_prior[s]});
    }
  }
  for (const auto& [part, masses] : parts) {
    showings.push_back({rest * r.secret_share * sum(masses), normalised(masses)});
  }
  std::erase_if(showings, [](const Showing& showing) { return showing.chance <= 0; });
  return showings;
}

double distance_from_prior(const Joint& joint, const Sparse& posterior) {
  double excess = 0;
  for (const auto& [s, chance] : posterior) {
    excess += std::max(chance - joint.secret_prior[s], 0.0);
  }
  return 2 * excess;
}

void validate_shape(const Joint& joint, const Representation& r) {
  const auto is_chance = [](double p) { return p >= 0 && p <= 1; };
  const auto fits = [&](const Function& function) {
    return function.size() == joint.rows.size() &&
           std::ranges::max(function) < joint.columns.size();
  };
  if (r.functions.size() != r.weights.size() || !std::ranges::all_of(r.functions, fits)) {
    throw InputError(
        fmt::format("a representation needs a weight for each function, and each function needs "
                    "{} entries below {}",
                    joint.rows.size(), joint.columns.size()));
  }
  if (!std::ranges::all_of(r.weights, [](double weight) { return weight > 0; }) ||
      !is_chance(r.secret_share) || !is_chance(r.useful_share)) {
    throw InputError("a representation needs positive weights, and shares from 0 to 1");
  }
  if (r.secret_share > 0 && r.shown.size() != joint.rows.size()) {
    throw InputError("a representation that shows the secret must say what it shows of each value");
  }
}

}  // namespace

double entropy_of_image(const Function& function, const Sparse& posterior,
                        std::vector<double>& masses) {
  for (const auto& [s, chance] : posterior) {
    masses[function[s]] += chance;
  }
  double nats = 0;
  for (const Entry& entry : posterior) {
    nats += entropy_term(std::exchange(masses[function[entry.index]], 0));
  }
  return nats;
}

void validate(const Joint& joint, const Representation& representation) {
  validate_shape(joint, representation);
  std::vector<std::vector<double>> given(joint.rows.size(),
                                         std::vector<double>(joint.columns.size()));
  for (std::size_t u = 0; u < representation.weights.size(); ++u) {
    for (const std::uint32_t s : joint.secrets) {
      given[s][representation.functions[u][s]] += representation.weights[u];
    }
  }
  for (const std::uint32_t s : joint.secrets) {
    for (const auto& [y, chance] : joint.rows[s]) {
      given[s][y] -= chance;
    }
    for (std::size_t y = 0; y < given[s].size(); ++y) {
      if (std::abs(given[s][y]) > kTolerance) {
        throw InputError(
            fmt::format("the representation is not of this matrix: in row {}, column {}, its "
                        "weights differ from P(y|s) by {:.3g}",
                        s + 1, y + 1, given[s][y]));
      }
    }
  }
}

RepresentationMeasures measures_of(const Joint& joint, const Representation& representation) {
  RepresentationMeasures found;
  double secret_left = 0;  // H(S|U)
  double useful_left = 0;  // H(Y|U)
  const auto count_output = [&](double chance, double distance) {
    ++found.outputs;
    found.entropy_bits += entropy_term(chance) / kNatsPerBit;
    found.l1 = std::max(found.l1, distance);
    found.weighted_l1 = std::max(found.weighted_l1, chance * distance);
  };
  std::vector<double> masses(joint.columns.size());
  for (const auto& [chance, posterior] : showings_of(joint, representation)) {
    const double distance = distance_from_prior(joint, posterior);
    secret_left += chance * entropy(posterior) / kNatsPerBit;
    for (std::size_t u = 0; u < representation.weights.size(); ++u) {
      const double both = chance * representation.weights[u];
      count_output(both, distance);
      useful_left +=
          both * entropy_of_image(representation.functions[u], posterior, masses) / kNatsPerBit;
    }
  }
  for (std::size_t y = 0; y < joint.columns.size(); ++y) {
    if (const double chance = representation.useful_share * joint.useful_prior[y]; chance > 0) {
      count_output(chance, distance_from_prior(joint, normalised(joint.columns[y])));
    }
  }
  const Entropies& e = joint.entropies;
  secret_left += representation.useful_share * e.secret_given_useful_bits;
  found.information_bits = std::max(e.useful_bits - useful_left, 0.0);
  found.leakage_bits = std::max(e.secret_bits - secret_left, 0.0);
  // S and U determine Y, so H(S|Y,U) = H(S|U) - H(Y|U).
  found.excess_bits = std::max(e.secret_given_useful_bits - secret_left + useful_left, 0.0);
  return found;
}

Mixture mixture_of(const Joint& joint, const Representation& representation) {
  std::vector<std::uint32_t> first_cell{0};
  for (const Sparse& column : joint.columns) {
    first_cell.push_back(first_cell.back() + static_cast<std::uint32_t>(column.size()));
  }
  const auto cell_of = [&](std::uint32_t s, std::uint32_t y) {
    const Sparse& column = joint.columns[y];
    const auto place = std::lower_bound(column.begin(), column.end(), Entry{s, 0});
    return first_cell[y] + static_cast<std::uint32_t>(place - column.begin());
  };
  Mixture mixture;
  for (const auto& [chance, posterior] : showings_of(joint, representation)) {
    std::map<Sparse, double> weights;
    for (std::size_t u = 0; u < representation.weights.size(); ++u) {
      Sparse output = posterior;
      for (Entry& entry : output) {
        entry.index = cell_of(entry.index, representation.functions[u][entry.index]);
      }
      weights[std::move(output)] += representation.weights[u];
    }
    while (!weights.empty()) {
      auto node = weights.extract(weights.begin());
      mixture.push_back(compacted(scaled(std::move(node.key()), chance * node.mapped())));
    }
  }
  for (std::uint32_t y = 0; y < joint.columns.size() && representation.useful_share > 0; ++y) {
    Sparse output = normalised(joint.columns[y]);
    for (Entry& entry : output) {
      entry = {cell_of(entry.index, y),
               entry.value * joint.useful_prior[y] * representation.useful_share};
    }
    mixture.push_back(std::move(output));
  }
  return mixture;
}

}  // namespace leakbound::representation
