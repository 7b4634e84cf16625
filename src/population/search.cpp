#include "population/search.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "criteria/criteria.h"
#include "population/block_master.h"
#include "solver/local_search.h"

namespace leakbound::population {
namespace {

// At an effort of 1, for one block and for all of them.
constexpr double kBlockWork = 6e9;
constexpr double kMostWork = 3e10;
constexpr double kWorthAdding = 1e-7;
// The search ends when so many rounds together gain less than this share of what is at stake.
constexpr std::size_t kPatience = 6;
constexpr double kLeastGain = 1e-5;

Regions regions_for(const Criterion& criterion, std::size_t secrets) {
  // Wide enough for the two programs' tolerances.
  constexpr double kMargin = 100 * kDesignMargin;
  Regions regions = regions_of(criterion);
  regions.aimed = region_of(criterion, kMargin);
  if (region_of(criterion, 2 * kMargin).is_point()) {
    regions.aimed = Region::point();
  } else {
    regions.accepted = region_of(criterion, kMargin / 2);
  }
  if (!regions.aimed.is_polytope() && secrets > 2) {
    // Tangents close in on a curved region only gradually.
    regions.aimed.level *= 0.99;
  }
  // Steeper cuts than these would be beyond the simplex method.
  for (Region* region : {&regions.aimed, &regions.accepted}) {
    const double slack = region == &regions.aimed ? 1 : 2;
    region->highest = std::min(region->highest, 1e6 * slack);
    region->lowest = region->lowest > 0 ? std::max(region->lowest, 1e-6 / slack) : 0;
  }
  return regions;
}

/// Column generation on one block.
class BlockSearch {
 public:
  BlockSearch(const Block& block, const std::vector<View>& views, const Regions& regions,
              Budget& budget)
      : block_(block),
        source_(block.source),
        budget_(budget),
        program_(block, views, regions),
        master_(block),
        random_(source_.inputs()),
        target_prior_(targets_of(source_, to_sparse(source_.mass))) {}

  std::vector<Output> run(const Mixture& hints) {
    const double stakes = master_.objective();
    add_diluted_classes();
    std::deque<double> objectives;
    while (!budget_.exhausted() && master_.solve(budget_)) {
      budget_.report("searching");
      objectives.push_front(master_.objective());
      if (objectives.size() > kPatience &&
          objectives[kPatience] - objectives[0] <= kLeastGain * stakes) {
        break;
      }
      // The master must be left the work to use what is found.
      Budget round = Budget::silent(budget_.control(), budget_.left() / 4);
      if (block_.costs.empty()) {
        price_groups(objectives.size() <= 2 ? hints : Mixture{}, round);
      } else if (!price_values(round) && !round.exhausted()) {
        break;
      }
      budget_.spend(round.spent());
    }
    master_.refine();
    return master_.kernel();
  }

 private:
  // Together these are randomised response, which gives every class a meaningful price.
  void add_diluted_classes() {
    for (std::uint32_t c = 0; c < source_.inputs(); ++c) {
      if (std::optional<Column> column = program_.diluted(c)) {
        const auto cheapest =
            std::ranges::min_element(block_.costs, {}, [&](const auto& row) { return row[c]; });
        master_.add(
            {std::move(*column), static_cast<std::uint32_t>(cheapest - block_.costs.begin())});
      }
    }
  }

  bool offer(Output output) {
    return master_.reduced_cost(output) < -kWorthAdding && master_.add(std::move(output));
  }

  std::optional<Column> cheapest(std::vector<double> costs, Budget& budget) {
    for (std::size_t c = 0; c < costs.size(); ++c) {
      costs[c] -= master_.prices()[c];
    }
    return program_.cheapest(costs, budget);
  }

  // The costs are linear, so this finds the best column of each value.
  bool price_values(Budget& budget) {
    bool found = false;
    for (std::size_t tried = 0; tried < block_.values.size() && !budget.exhausted(); ++tried) {
      const auto v = static_cast<std::uint32_t>(turn_++ % block_.values.size());
      std::optional<Column> column = cheapest(block_.costs[v], budget);
      found = (column && offer({std::move(*column), v})) || found;
    }
    return found;
  }

  void price_groups(Mixture starts, Budget& budget) {
    // A small block has the time for several tries at each class.
    for (std::size_t seed = 0; seed < std::max<std::size_t>(source_.inputs(), 40); ++seed) {
      starts.push_back({{static_cast<std::uint32_t>(turn_++ % source_.inputs()), 1}});
    }
    for (const Output& output : master_.kernel()) {
      starts.push_back(masses(output.column));
    }
    for (std::size_t left = starts.size(); left > 0 && !budget.exhausted(); --left) {
      const auto chosen = static_cast<std::size_t>(random_.uniform() * static_cast<double>(left));
      std::swap(starts[std::min(chosen, left - 1)], starts[left - 1]);
      descend(starts[left - 1], budget);
    }
  }

  // Entropy lies below each of its tangents, so the best column under one is no worse than the
  // point where it touches.
  void descend(Sparse start, Budget& budget) {
    constexpr int kMostSteps = 5;
    std::optional<Output> best;
    double least = HUGE_VAL;
    double smoothing = 0.5 * std::pow(0.004, random_.uniform());
    for (int step = 0; step < kMostSteps; ++step, smoothing /= 10) {
      std::optional<Column> column = cheapest(tangent(start, smoothing, step == 0), budget);
      const double reduced_cost = column ? master_.reduced_cost({*column}) : HUGE_VAL;
      if (reduced_cost > least - 1e-6 || !column) {
        break;
      }
      least = reduced_cost;
      start = masses(*column);
      best = Output{std::move(*column)};
    }
    if (best) {
      offer(std::move(*best));
    }
  }

  // The slope of H(T|u) near an output. At an absent value it is infinite, which would keep that
  // value out for good, so every value is taken to be a little present.
  std::vector<double> tangent(const Sparse& output, double smoothing, bool is_random) {
    const bool follows_prior = random_.uniform() < 0.5;
    std::vector<double> slopes(target_prior_.size());
    for (const auto& [t, prior] : target_prior_) {
      slopes[t] =
          smoothing * (follows_prior ? 2 * prior : 1) * (is_random ? 0.5 + random_.uniform() : 1);
    }
    for (const auto& [t, chance] : normalised(targets_of(source_, output))) {
      slopes[t] += chance;
    }
    std::ranges::transform(slopes, slopes.begin(), [](double chance) { return -std::log(chance); });
    if (!source_.has_target()) {
      return slopes;
    }
    std::vector<double> costs;
    costs.reserve(source_.inputs());
    for (const Sparse& targets : source_.targets) {
      costs.push_back(leakbound::dot(targets, slopes));
    }
    return costs;
  }

  [[nodiscard]] Sparse masses(Column column) const {
    for (std::size_t c = 0; c < column.size(); ++c) {
      column[c] *= source_.mass[c];
    }
    return to_sparse(column);
  }

  const Block& block_;
  const Source& source_;
  Budget& budget_;
  ColumnProgram program_;
  BlockMaster master_;
  SearchRandom random_;
  Sparse target_prior_;
  std::size_t turn_ = 0;
};

// The hints that lie wholly on inputs which are classes of their own in this block.
Mixture hints_within(const Block& block, const Mixture& hints) {
  std::map<std::uint32_t, std::uint32_t> class_of;
  for (std::uint32_t c = 0; c < block.members.size(); ++c) {
    if (block.members[c].size() == 1) {
      class_of.emplace(block.members[c][0].index, c);
    }
  }
  Mixture within;
  for (const Sparse& hint : hints) {
    if (!hint.empty() &&
        std::ranges::all_of(hint, [&](Entry e) { return class_of.contains(e.index); })) {
      Sparse masses = hint;
      std::ranges::for_each(masses, [&](Entry& entry) { entry.index = class_of[entry.index]; });
      within.push_back(compacted(std::move(masses)));
    }
  }
  return within;
}

}  // namespace

Mixture search(const Setting& setting, const Criterion& criterion, Control& control) {
  const Source& source = setting.encoding.source;
  const Regions regions = regions_for(criterion, source.secrets());
  const std::vector<Block> blocks =
      blocks_of(setting.problem, setting.encoding, setting.views, setting.costs);
  const double work =
      control.effort() * std::min(kBlockWork, kMostWork / static_cast<double>(blocks.size()));
  std::vector<std::vector<Output>> kernels(blocks.size());
  parallel_for(blocks.size(), control.threads(), [&](std::size_t b) {
    Budget budget = blocks.size() == 1 ? Budget(control, work) : Budget::silent(control, work);
    kernels[b] = BlockSearch(blocks[b], setting.views, regions, budget)
                     .run(hints_within(blocks[b], setting.hints));
  });

  Mixture mixture(setting.costs != nullptr ? setting.costs->outputs() : 0);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (const auto& [column, value] : kernels[b]) {
      Sparse& masses =
          setting.costs != nullptr ? mixture[blocks[b].values[value]] : mixture.emplace_back();
      for (const auto& [c, chance] : to_sparse(column)) {
        for (const auto& [x, share] : blocks[b].members[c]) {
          masses.push_back({x, chance * share * source.mass[x]});
        }
      }
    }
  }
  std::ranges::transform(mixture, mixture.begin(), compacted);
  return mixture;
}

}  // namespace leakbound::population
