#include "design/population/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "design/accuracy/loss.h"
#include "leakbound/error.h"
#include "solver/search/starts.h"

namespace leakbound::population {
namespace {

// Beyond these the master's work grows faster than what a larger block gains.
constexpr std::size_t kMostUncertainClasses = 160;
constexpr std::size_t kMostExactClasses = 120;
// So many cost next to nothing, however little they gain.
constexpr std::size_t kFewClasses = 30;

std::vector<std::uint32_t> heaviest_first(const std::vector<double>& masses) {
  std::vector<std::uint32_t> order(masses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return masses[a] > masses[b]; });
  return order;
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

Block block_of(std::vector<Sparse> classes, const NumberedCounts& numbered,
               const std::vector<View>& views) {
  const Source& source = numbered.source;
  Block block;
  block.members = std::move(classes);
  double total = 0;
  for (const Sparse& members : block.members) {
    total += leakbound::dot(members, source.mass);
  }
  // Only the targets that occur here are numbered, since a search prices every one.
  std::map<std::uint32_t, std::uint32_t> target_numbers;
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
    block.secret_of.push_back(numbered.observed() ? numbered.secret_of[masses[0].index] : 0);
  }
  block.source.target_values = target_numbers.size();
  return block;
}

// Whether some secret value has about ten rows or more of this input.
bool is_known_roughly(std::uint32_t x, const View& view) {
  return std::ranges::any_of(view.inputs, [&](const std::vector<Range>& given_secret) {
    return given_secret[x].high < 25 * given_secret[x].low;
  });
}

// The heaviest groups and inputs stand alone. The others have the widest limits, so telling them
// apart would gain least. Light groups become one, and so do the light inputs of a group.
Block grouped_block(const NumberedCounts& numbered, const std::vector<View>& views,
                    std::size_t grouping, bool is_coarse) {
  const Source& source = numbered.source;
  const std::vector<std::uint32_t>& group_of = views[0].groupings[grouping].group_of;
  const std::size_t most = std::min(kMostUncertainClasses, kMostKernelEntries / source.inputs());
  const std::size_t classes_per_group = numbered.observed() ? source.secrets() : 1;
  std::vector<double> masses(std::ranges::max(group_of) + 1);
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    masses[group_of[x]] += source.mass[x];
  }
  const std::size_t groups =
      std::clamp<std::size_t>(most / 2 / classes_per_group, 1, masses.size());
  std::vector<std::size_t> joined(masses.size());
  std::size_t rank = 0;
  for (const std::uint32_t g : heaviest_first(masses)) {
    joined[g] = std::min(rank++, groups - 1);
  }

  std::vector<Sparse> classes;
  std::map<std::pair<std::size_t, std::uint32_t>, Sparse> light;
  for (const std::uint32_t x : heaviest_first(source.mass)) {
    const bool is_worth_it = classes.size() < kFewClasses || is_known_roughly(x, views[0]);
    if (!is_coarse && is_worth_it && classes.size() + groups * classes_per_group <= most) {
      classes.push_back({{x, 1}});
    } else {
      light[{joined[group_of[x]], numbered.observed() ? numbered.secret_of[x] : 0}].push_back(
          {x, 1});
    }
  }
  for (auto& [key, members] : light) {
    classes.push_back(std::move(members));
  }
  Block block = block_of(std::move(classes), numbered, views);
  block.groups.resize(groups);
  for (std::uint32_t c = 0; c < block.members.size(); ++c) {
    block.groups[joined[group_of[block.members[c][0].index]]].push_back(c);
  }
  block.group_profiles.assign(groups, Profile(block.profiles[0].size()));
  std::size_t low = 0;
  for (const View& view : views) {
    for (const std::vector<Range>& given_secret : view.groupings[grouping].chances) {
      for (std::size_t g = 0; g < given_secret.size(); ++g) {
        block.group_profiles[joined[g]][low] += given_secret[g].low;
        block.group_profiles[joined[g]][low + 1] += given_secret[g].high;
      }
      low += 2;
    }
  }
  return block;
}

// In multiples of the dearest move that is allowed.
constexpr double kCostOfForbidden = 1e4;

// A block releases its own values. A class of many lends only its heaviest, unless all must occur.
void choose_values(const Problem& problem, const NumberedCounts& numbered, Block& block) {
  std::map<std::uint32_t, double> masses;
  for (std::size_t c = 0; c < block.members.size(); ++c) {
    const Sparse members = normalised(masses_of(block.members[c], numbered.source));
    for (std::size_t i = 0; i < (problem.keep_distribution ? members.size() : 1); ++i) {
      masses[numbered.useful_of[members[i].index]] += block.source.mass[c] * members[i].value;
    }
  }
  if (problem.confidence && masses.size() * numbered.source.inputs() > 2 * kMostKernelEntries) {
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

void price_values(const NumberedCounts& numbered, const MoveCosts& costs, double typical,
                  Block& block) {
  double dearest = 1;
  for (const std::uint32_t value : block.values) {
    std::vector<double>& row = block.costs.emplace_back();
    for (const Sparse& members : block.members) {
      double cost = 0;
      for (const auto& [x, share] : normalised(masses_of(members, numbered.source))) {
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

Sparse masses_of(Sparse shares, const Source& source) {
  for (auto& [x, share] : shares) {
    share *= source.mass[x];
  }
  return shares;
}

std::vector<Block> blocks_of(const Problem& problem, const NumberedCounts& numbered,
                             const std::vector<View>& views) {
  std::vector<Block> blocks;
  if (problem.confidence) {
    for (std::size_t grouping = 0; grouping < views[0].groupings.size(); ++grouping) {
      Block& block = blocks.emplace_back(grouped_block(numbered, views, grouping, false));
      if (block.groups.size() > 1) {
        block.coarse = std::make_unique<Block>(grouped_block(numbered, views, grouping, true));
      }
    }
  } else {
    const Source all_views = with_views_as_secret(numbered.source, views);
    std::vector<Sparse> parts;
    divide(all_views, to_sparse(all_views.mass), parts);
    for (const Sparse& part : parts) {
      std::vector<Sparse> classes;
      for (const auto& [x, mass] : part) {
        classes.push_back({{x, mass / all_views.mass[x]}});
      }
      Block& block = blocks.emplace_back(block_of(std::move(classes), numbered, views));
      block.all_views = restricted(all_views, part);
      block.all_views->targets = block.source.targets;
      block.all_views->target_values = block.source.target_values;
    }
  }
  return blocks;
}

void add_costs(const Problem& problem, const NumberedCounts& numbered, const MoveCosts& costs,
               std::vector<Block>& blocks) {
  const double typical = typical_cost(costs, numbered.source.inputs());
  for (Block& block : blocks) {
    for (Block* version = &block; version != nullptr; version = version->coarse.get()) {
      choose_values(problem, numbered, *version);
      price_values(numbered, costs, typical, *version);
    }
  }
}

}  // namespace leakbound::population
