#include "model/source.h"

#include <algorithm>
#include <utility>

namespace leakbound {

double sum(const Sparse& vector) {
  double total = 0;
  for (const auto& entry : vector) {
    total += entry.value;
  }
  return total;
}

double dot(const Sparse& sparse, const std::vector<double>& dense) {
  double total = 0;
  for (const auto& [index, value] : sparse) {
    total += value * dense[index];
  }
  return total;
}

Sparse scaled(Sparse vector, double factor) {
  for (auto& entry : vector) {
    entry.value *= factor;
  }
  return vector;
}

Sparse normalised(Sparse vector) {
  const double total = sum(vector);
  for (auto& entry : vector) {
    entry.value /= total;
  }
  return vector;
}

Sparse compacted(Sparse entries) {
  std::sort(entries.begin(), entries.end());
  std::size_t kept = 0;
  for (const auto entry : entries) {
    if (kept > 0 && entries[kept - 1].index == entry.index) {
      entries[kept - 1].value += entry.value;
    } else {
      entries[kept++] = entry;
    }
  }
  entries.resize(kept);
  std::erase_if(entries, [](const Entry& entry) { return !(entry.value > 0); });
  return entries;
}

Sparse added(Sparse a, const Sparse& b) {
  a.insert(a.end(), b.begin(), b.end());
  return compacted(std::move(a));
}

Sparse to_sparse(const std::vector<double>& dense) {
  Sparse vector;
  for (std::uint32_t index = 0; index < dense.size(); ++index) {
    if (dense[index] > 0) {
      vector.push_back({index, dense[index]});
    }
  }
  return vector;
}

double entropy(const Sparse& masses) {
  const double total = sum(masses);
  double nats = 0;
  for (const auto& entry : masses) {
    nats += entropy_term(entry.value / total);
  }
  return nats;
}

std::vector<double> lifts_of(const Source& source, const Sparse& output) {
  std::vector<double> lifts(source.secrets());
  const double total = sum(output);
  for (const auto& [x, mass] : output) {
    const double share = mass / total;
    for (const auto& [s, lift] : source.lifts[x]) {
      lifts[s] += share * lift;
    }
  }
  return lifts;
}

Sparse targets_of(const Source& source, const Sparse& output) {
  if (!source.has_target()) {
    return output;
  }
  Sparse masses;
  for (const auto& [x, mass] : output) {
    for (const auto& [t, chance] : source.targets[x]) {
      masses.push_back({t, mass * chance});
    }
  }
  return compacted(std::move(masses));
}

double uncertainty(const Source& source, const Sparse& output) {
  return source.has_target() ? entropy(targets_of(source, output)) : entropy(output);
}

double uncertainty(const Source& source, const Mixture& mixture) {
  double nats = 0;
  for (const auto& output : mixture) {
    nats += sum(output) * uncertainty(source, output);
  }
  return nats;
}

void keep_better(const Source& source, Mixture& best, Mixture other) {
  if (best.empty() || uncertainty(source, other) < uncertainty(source, best)) {
    best = std::move(other);
  }
}

double target_entropy(const Source& source) { return uncertainty(source, to_sparse(source.mass)); }

Mixture identity_mixture(const Source& source) {
  Mixture mixture;
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    mixture.push_back({{x, source.mass[x]}});
  }
  return mixture;
}

Source restricted(const Source& source, const Sparse& part) {
  Source result;
  result.secret_prior = source.secret_prior;
  result.target_values = source.target_values;
  for (const auto& [x, mass] : normalised(part)) {
    result.mass.push_back(mass);
    result.lifts.push_back(source.lifts[x]);
    if (source.has_target()) {
      result.targets.push_back(source.targets[x]);
    }
  }
  return result;
}

Mixture on_whole_source(const Sparse& part, Mixture mixture) {
  const double mass = sum(part);
  for (Sparse& output : mixture) {
    for (auto& [x, share] : output) {
      x = part[x].index;
      share *= mass;
    }
  }
  return mixture;
}

Mixture on_part(const Sparse& part, Mixture mixture) {
  const double mass = sum(part);
  for (Sparse& output : mixture) {
    for (auto& [x, share] : output) {
      x = std::lower_bound(part.begin(), part.end(), Entry{x, 0}) - part.begin();
      share /= mass;
    }
  }
  return mixture;
}

}  // namespace leakbound
