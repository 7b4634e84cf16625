#include "design/population/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "design/accuracy/loss.h"
#include "leakbound/error.h"
#include "solver/core/master_problem.h"

namespace leakbound::population {
namespace {

// Beyond these the master's work grows faster than what a larger block gains.
constexpr std::size_t kMostUncertainClasses = 160;
// So many cost next to nothing, however little they gain.
constexpr std::size_t kFewClasses = 30;

std::vector<std::uint32_t> heaviest_first(const std::vector<double>& masses) {
  std::vector<std::uint32_t> order(masses.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](auto a, auto b) { return masses[a] > masses[b]; });
  return order;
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
  // What the classes say of the secret is in their profiles.
  block.source.secret_prior = {1};
  block.source.lifts.assign(block.members.size(), {{0, 1}});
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
    const bool is_worth_it =
        classes.size() < kFewClasses ||
        std::ranges::any_of(views, [&](const View& view) { return is_known_roughly(x, view); });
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

// A block releases its own values. A class of many lends only its heaviest, unless all must occur.
void choose_values(const Problem& problem, const NumberedCounts& numbered, Block& block) {
  std::map<std::uint32_t, double> masses;
  for (std::size_t c = 0; c < block.members.size(); ++c) {
    const Sparse members = normalised(masses_of(block.members[c], numbered.source));
    for (std::size_t i = 0; i < (problem.keep_distribution ? members.size() : 1); ++i) {
      masses[numbered.useful_of[members[i].index]] += block.source.mass[c] * members[i].value;
    }
  }
  if (masses.size() * numbered.source.inputs() > 2 * kMostKernelEntries) {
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
  for (const std::uint32_t value : block.values) {
    std::vector<double>& row = block.costs.emplace_back();
    for (const Sparse& members : block.members) {
      double cost = 0;
      for (const auto& [x, share] : normalised(masses_of(members, numbered.source))) {
        cost += share * costs.of({x, value}) / typical;
      }
      row.push_back(cost);
    }
  }
  price_forbidden_moves(block.costs);
}

}  // namespace

Sparse masses_of(Sparse shares, const Source& source) {
  for (auto& [x, share] : shares) {
    share *= source.mass[x];
  }
  return shares;
}

std::vector<Block> blocks_of(const NumberedCounts& numbered, const std::vector<View>& views) {
  std::vector<Block> blocks;
  for (std::size_t grouping = 0; grouping < views[0].groupings.size(); ++grouping) {
    Block& block = blocks.emplace_back(grouped_block(numbered, views, grouping, false));
    if (block.groups.size() > 1) {
      block.coarse = std::make_unique<Block>(grouped_block(numbered, views, grouping, true));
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
