#include "population/blocks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "design/loss.h"
#include "leakbound/error.h"
#include "solver/halving.h"

namespace leakbound::population {
namespace {

// Beyond these the master's work grows faster than what a larger block gains.
constexpr std::size_t kMostUncertainClasses = 160;
constexpr std::size_t kMostExactClasses = 120;
// With a confidence most outputs take a little of every input.
constexpr std::size_t kMostKernelEntries = 2'000'000;
// In multiples of the dearest move that is allowed.
constexpr double kCostOfForbidden = 1e4;

// The heaviest inputs stand alone. The others have the widest limits, so telling them apart would
// gain least; they form one class, or with observed access one for each secret value.
std::vector<Sparse> with_light_inputs_joined(const Encoding& encoding) {
  const Source& source = encoding.source;
  std::vector<std::uint32_t> order(source.inputs());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return source.mass[a] > source.mass[b]; });
  const std::size_t alone = std::min(kMostUncertainClasses, kMostKernelEntries / order.size());
  std::vector<Sparse> classes;
  std::map<std::uint32_t, Sparse> light;
  for (const std::uint32_t x : order) {
    if (classes.size() < alone) {
      classes.push_back({{x, 1}});
    } else {
      light[encoding.observed() ? encoding.secret_of[x] : 0].push_back({x, 1});
    }
  }
  for (auto& [s, members] : light) {
    classes.push_back(std::move(members));
  }
  return classes;
}

// A source whose secret is a view and a secret value together. A part that has this secret's own
// distribution reveals nothing in any view.
Source with_views_as_secret(const Source& source, const std::vector<View>& views) {
  Source both{.secret_prior = {},
              .mass = std::vector<double>(source.inputs()),
              .lifts = std::vector<Sparse>(source.inputs()),
              .targets = source.targets,
              .target_values = source.target_values};
  for (const View& view : views) {
    for (std::size_t s = 0; s < view.prior.size(); ++s) {
      if (view.prior[s].low == 0) {
        continue;
      }
      const auto number = static_cast<std::uint32_t>(both.secret_prior.size());
      both.secret_prior.push_back(view.prior[s].low / static_cast<double>(views.size()));
      for (std::size_t x = 0; x < source.inputs(); ++x) {
        both.mass[x] += both.secret_prior.back() * view.inputs[s][x].low;
        both.lifts[x].push_back({number, view.inputs[s][x].low});
      }
    }
  }
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    both.lifts[x] = compacted(scaled(std::move(both.lifts[x]), 1 / both.mass[x]));
  }
  return both;
}

void divide(const Source& source, const Sparse& part, std::vector<Sparse>& parts) {
  if (const auto halves = part.size() > kMostExactClasses ? halve(source, part) : std::nullopt) {
    divide(source, (*halves)[0], parts);
    divide(source, (*halves)[1], parts);
  } else {
    parts.push_back(part);
  }
}

Sparse masses_of(Sparse shares, const Source& source) {
  for (auto& [x, share] : shares) {
    share *= source.mass[x];
  }
  return shares;
}

Profile profile_of(const Sparse& members, const std::vector<View>& views, double block_mass) {
  Profile profile;
  for (const View& view : views) {
    for (const std::vector<Range>& given_secret : view.inputs) {
      Range sum;
      for (const auto& [x, share] : members) {
        sum.low += share * given_secret[x].low;
        sum.high += share * given_secret[x].high;
      }
      profile.insert(profile.end(), {sum.low / block_mass, sum.high / block_mass});
    }
  }
  return profile;
}

Block block_of(std::vector<Sparse> classes, const Problem& problem, const Encoding& encoding,
               const std::vector<View>& views) {
  const Source& source = encoding.source;
  Block block;
  block.members = std::move(classes);
  double total = 0;
  for (const Sparse& members : block.members) {
    total += leakbound::dot(members, source.mass);
  }
  // Only the targets that occur here are numbered, since a search prices every one.
  std::map<std::uint32_t, std::uint32_t> target_numbers;
  block.wholes.resize(problem.confidence
                          ? std::max<std::size_t>(encoding.observed() ? source.secrets() : 0, 1)
                          : 0);
  for (std::uint32_t c = 0; c < block.members.size(); ++c) {
    const Sparse masses = masses_of(block.members[c], source);
    block.source.mass.push_back(sum(masses) / total);
    block.profiles.push_back(profile_of(block.members[c], views, total));
    if (source.has_target()) {
      Sparse targets = normalised(targets_of(source, masses));
      for (auto& [t, chance] : targets) {
        t = target_numbers.try_emplace(t, target_numbers.size()).first->second;
      }
      block.source.targets.push_back(compacted(std::move(targets)));
    }
    if (problem.confidence) {
      block.wholes[encoding.observed() ? encoding.secret_of[masses[0].index] : 0].push_back(c);
    }
  }
  block.source.target_values = target_numbers.size();
  return block;
}

// A block releases its own values. A class of many lends only its heaviest, unless all must occur.
void choose_values(const Problem& problem, const Encoding& encoding, Block& block) {
  std::map<std::uint32_t, double> masses;
  for (std::size_t c = 0; c < block.members.size(); ++c) {
    const Sparse members = normalised(masses_of(block.members[c], encoding.source));
    for (std::size_t i = 0; i < (problem.keep_distribution ? members.size() : 1); ++i) {
      masses[encoding.useful_of[members[i].index]] += block.source.mass[c] * members[i].value;
    }
  }
  if (problem.confidence && masses.size() * encoding.source.inputs() > 2 * kMostKernelEntries) {
    throw InputError(fmt::format(
        "with a confidence, {} useful values are too many to keep the distribution of; bin "
        "numbers into ranges, name fewer columns, or stop keeping the distribution",
        masses.size()));
  }
  for (const auto& [value, mass] : masses) {
    block.values.push_back(value);
    if (problem.keep_distribution) {
      block.value_masses.push_back(mass);
    }
  }
}

void add_costs(const Encoding& encoding, const MoveCosts& costs, double typical, Block& block) {
  double dearest = 1;
  for (const std::uint32_t value : block.values) {
    std::vector<double>& row = block.costs.emplace_back();
    for (const Sparse& members : block.members) {
      double cost = 0;
      for (const auto& [x, share] : normalised(masses_of(members, encoding.source))) {
        cost += share * costs.of({x, value}) / typical;
      }
      row.push_back(cost);
      dearest = std::isfinite(cost) ? std::max(dearest, cost) : dearest;
    }
  }
  // A price in place of a ban lets the search start from a mechanism that says nothing.
  for (std::vector<double>& row : block.costs) {
    std::ranges::replace(row, kForbidden, kCostOfForbidden * dearest);
  }
}

}  // namespace

std::vector<Block> blocks_of(const Problem& problem, const Encoding& encoding,
                             const std::vector<View>& views, const MoveCosts* costs) {
  std::vector<Block> blocks;
  if (problem.confidence) {
    blocks.push_back(block_of(with_light_inputs_joined(encoding), problem, encoding, views));
  } else {
    const Source all_views = with_views_as_secret(encoding.source, views);
    std::vector<Sparse> parts;
    divide(all_views, to_sparse(all_views.mass), parts);
    for (const Sparse& part : parts) {
      std::vector<Sparse> classes;
      for (const auto& [x, mass] : part) {
        classes.push_back({{x, mass / all_views.mass[x]}});
      }
      Block& block = blocks.emplace_back(block_of(std::move(classes), problem, encoding, views));
      block.all_views = restricted(all_views, part);
      block.all_views->targets = block.source.targets;
      block.all_views->target_values = block.source.target_values;
    }
  }
  if (costs != nullptr) {
    const double typical = typical_cost(*costs, encoding.source.inputs());
    for (Block& block : blocks) {
      choose_values(problem, encoding, block);
      add_costs(encoding, *costs, typical, block);
    }
  }
  return blocks;
}

}  // namespace leakbound::population
