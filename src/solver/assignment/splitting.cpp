#include "solver/assignment/splitting.h"

#include <algorithm>
#include <numeric>

namespace leakbound {
namespace {

// A cut this close to the end of a mass, relatively, is rounding error and is moved to that end.
constexpr double kCutSlack = 1e-13;

using Matrix = std::vector<std::vector<double>>;

// A vector other than zero that `rows` map to zero. There must be more columns than rows.
std::vector<double> null_vector(Matrix rows, std::size_t columns) {
  std::vector<std::size_t> pivots;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const auto largest = std::max_element(rows[r].begin(), rows[r].end(), [](double a, double b) {
      return std::abs(a) < std::abs(b);
    });
    const auto pivot = static_cast<std::size_t>(largest - rows[r].begin());
    pivots.push_back(*largest == 0 ? columns : pivot);
    for (std::size_t below = r + 1; *largest != 0 && below < rows.size(); ++below) {
      const double factor = rows[below][pivot] / *largest;
      for (std::size_t c = 0; factor != 0 && c < columns; ++c) {
        rows[below][c] -= factor * rows[r][c];
      }
      rows[below][pivot] = 0;
    }
  }
  std::size_t free = 0;
  while (std::find(pivots.begin(), pivots.end(), free) != pivots.end()) {
    ++free;
  }
  std::vector<double> vector(columns);
  vector[free] = 1;
  for (std::size_t r = rows.size(); r-- > 0;) {
    if (pivots[r] < columns) {
      vector[pivots[r]] = -std::inner_product(rows[r].begin(), rows[r].end(), vector.begin(), 0.0) /
                          rows[r][pivots[r]];
    }
  }
  return vector;
}

// Moves the shares of the entries in `split` along a direction that leaves each P(half|s) as it
// is, until one of them is 0 or 1, and takes that one out of `split`.
void settle_one(const Source& source, const Sparse& part, std::vector<double>& shares,
                std::vector<std::size_t>& split) {
  Matrix rows(source.secrets(), std::vector<double>(split.size()));
  for (std::size_t c = 0; c < split.size(); ++c) {
    const auto [x, mass] = part[split[c]];
    for (const auto& [s, lift] : source.lifts[x]) {
      rows[s][c] = mass * lift;
    }
  }
  const auto direction = null_vector(std::move(rows), split.size());
  std::pair<double, std::size_t> first{HUGE_VAL, 0};
  for (std::size_t c = 0; c < split.size(); ++c) {
    if (direction[c] != 0) {
      const double end = direction[c] > 0 ? 1 : 0;
      first = std::min(first, {(end - shares[split[c]]) / direction[c], c});
    }
  }
  for (std::size_t c = 0; c < split.size(); ++c) {
    double& share = shares[split[c]];
    share = std::clamp(share + first.first * direction[c], 0.0, 1.0);
    share = c == first.second || std::min(share, 1 - share) < kCutSlack ? std::round(share) : share;
  }
  split.erase(split.begin() + static_cast<std::ptrdiff_t>(first.second));
}

// Two halves with the same posterior as `part`. By Caratheodory's theorem they need share no more
// inputs than there are secret values.
std::pair<Sparse, Sparse> halves(const Source& source, const Sparse& part) {
  std::vector<double> shares(part.size(), 0.5);
  std::vector<std::size_t> split;
  for (std::size_t i = 0; i < part.size(); ++i) {
    split.push_back(i);
    if (split.size() > source.secrets()) {
      settle_one(source, part, shares, split);
    }
  }
  Sparse first = part;
  Sparse second = part;
  for (std::size_t i = 0; i < part.size(); ++i) {
    first[i].value *= shares[i];
    second[i].value *= 1 - shares[i];
  }
  return {compacted(std::move(first)), compacted(std::move(second))};
}

void add_parts(const Source& source, Sparse part, std::size_t most_inputs, int depth,
               Mixture& parts) {
  // Inputs of very unequal mass may take many halvings to separate, but shares must stay well
  // above the resolution of a kernel's weights.
  constexpr int kDeepest = 20;
  if (part.size() <= most_inputs || depth == kDeepest) {
    parts.push_back(std::move(part));
    return;
  }
  auto [first, second] = halves(source, part);
  add_parts(source, std::move(first), most_inputs, depth + 1, parts);
  add_parts(source, std::move(second), most_inputs, depth + 1, parts);
}

// When each input tells its secret, each secret value's inputs can be cut up on their own.
Mixture cut_each_secret(const Source& source, const Sparse& output,
                        const std::vector<double>& sizes) {
  std::vector<Sparse> by_secret(source.secrets());
  for (const auto& entry : output) {
    by_secret[source.lifts[entry.index].front().index].push_back(entry);
  }
  Mixture mixture(sizes.size());
  for (const auto& masses : by_secret) {
    const Mixture parts = cut_in_proportion(masses, sizes);
    for (std::size_t v = 0; v < mixture.size(); ++v) {
      mixture[v] = added(std::move(mixture[v]), parts[v]);
    }
  }
  return mixture;
}

}  // namespace

std::vector<double> placed_shares(const Source& source, const Mixture& mixture) {
  std::vector<double> shares(source.inputs());
  for (const auto& output : mixture) {
    for (const auto& [x, mass] : output) {
      shares[x] += mass / source.mass[x];
    }
  }
  return shares;
}

bool place_exactly(const Source& source, Mixture& mixture) {
  const std::vector<double> shares = placed_shares(source, mixture);
  for (auto& output : mixture) {
    for (auto& [x, mass] : output) {
      mass /= shares[x];
    }
  }
  return std::all_of(shares.begin(), shares.end(),
                     [](double share) { return share > 0 && std::isfinite(share); });
}

void blend(Mixture& mixture, const Mixture& other, double share) {
  for (std::size_t v = 0; v < mixture.size(); ++v) {
    mixture[v] = added(scaled(std::move(mixture[v]), 1 - share), scaled(other[v], share));
  }
}

// Both measures are convex in the kernel, and zero for an independent mechanism.
double share_to_blend(const Source& source, const Region& region, const Mixture& mixture) {
  double measure = 0;
  for (const auto& output : mixture) {
    const double part =
        output.empty()
            ? 0
            : sum(output) * region.divergence_of(lifts_of(source, output), source.secret_prior);
    measure = region.shape == Region::Shape::kAverage ? measure + part : std::max(measure, part);
  }
  return measure > region.level ? 1 - region.level / measure : 0;
}

Mixture cut_in_proportion(const Sparse& masses, const std::vector<double>& sizes) {
  Mixture parts(sizes.size());
  // The largest part is cut last and takes what is left, since it feels rounding errors least.
  const auto last =
      static_cast<std::size_t>(std::max_element(sizes.begin(), sizes.end()) - sizes.begin());
  const long double ratio = sum(masses) / std::accumulate(sizes.begin(), sizes.end(), 0.0L);
  std::size_t next = 0;
  long double left = masses.empty() ? 0 : masses.front().value;
  for (std::size_t turn = 0; turn < sizes.size(); ++turn) {
    const std::size_t part = turn + 1 == sizes.size() ? last : turn + (turn >= last ? 1 : 0);
    const long double size = sizes[part] * ratio;
    long double wanted = part == last ? HUGE_VALL : size;
    while (next < masses.size() && wanted > kCutSlack * size) {
      const bool whole = left <= wanted + kCutSlack * size;
      const long double taken = whole ? left : wanted;
      parts[part].push_back({masses[next].index, static_cast<double>(taken)});
      wanted -= taken;
      left -= taken;
      if (whole && ++next < masses.size()) {
        left = masses[next].value;
      }
    }
  }
  return parts;
}

Mixture parts_alike(const Source& source, Sparse output, std::size_t most_inputs) {
  Mixture parts;
  add_parts(source, std::move(output), std::max(most_inputs, 4 * source.secrets()), 0, parts);
  return parts;
}

Mixture split_alike(const Source& source, const Sparse& output, const std::vector<double>& sizes) {
  const auto wanted = [](double size) { return size > 0; };
  if (std::count_if(sizes.begin(), sizes.end(), wanted) == 1) {
    return cut_in_proportion(output, sizes);
  }
  if (std::all_of(output.begin(), output.end(),
                  [&](const Entry& entry) { return source.lifts[entry.index].size() == 1; })) {
    return cut_each_secret(source, output, sizes);
  }
  const Mixture parts = parts_alike(source, output, 0);
  std::vector<double> part_mass;
  for (const auto& part : parts) {
    part_mass.push_back(sum(part));
  }
  Mixture mixture = cut_in_proportion(to_sparse(part_mass), sizes);
  for (auto& shares : mixture) {
    Sparse masses;
    for (const auto& [part, mass] : shares) {
      const Sparse taken = scaled(parts[part], mass / part_mass[part]);
      masses.insert(masses.end(), taken.begin(), taken.end());
    }
    shares = compacted(std::move(masses));
  }
  return mixture;
}

}  // namespace leakbound
