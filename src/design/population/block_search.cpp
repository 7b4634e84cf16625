#include "design/population/block_search.h"

#include <algorithm>
#include <deque>

#include "solver/core/pricer.h"

namespace leakbound::population {
namespace {

constexpr double kWorthAdding = 1e-7;
// The search ends after so many rounds in a row that promise little, as a share of the stakes.
constexpr int kPatience = 4;
constexpr double kLittle = 1e-5;
constexpr int kMostFailures = 3;

class BlockSearch {
 public:
  BlockSearch(const Block& block, const std::vector<View>& views, const Allowed& allowed)
      : block_(block),
        source_(block.source),
        master_(block, views, allowed.mean),
        random_(source_.inputs()),
        target_prior_(targets_of(source_, to_sparse(source_.mass))) {
    for (const Regions& regions : allowed.regions) {
      programs_.emplace_back(block, views, regions);
    }
  }

  std::vector<Output> run(const std::vector<Column>& start, Budget& budget) {
    const double stakes = std::min(master_.objective(), 1.0);
    for (const Column& column : start) {
      master_.add({column, cheapest_value(master_.masses(column))});
    }
    add_diluted_parts();
    int quiet_rounds = 0;
    int failures = 0;
    while (!budget.exhausted() && failures < kMostFailures) {
      failures += master_.solve(budget) ? 0 : 1;
      budget.report("searching");
      if (quiet_rounds >= kPatience) {
        break;
      }
      steady_prices();
      // The master must be left the work to use what is found.
      Budget pricing = Budget::silent(budget.control(), budget.left() / 4);
      promised_ = 0;
      if (block_.costs.empty()) {
        price_groups(pricing);
      } else {
        price_values(pricing);
      }
      quiet_rounds = promised_ <= kLittle * stakes ? quiet_rounds + 1 : 0;
      budget.spend(pricing.spent());
    }
    master_.refine();
    return master_.kernel();
  }

 private:
  [[nodiscard]] std::uint32_t cheapest_value(const Sparse& masses) const {
    const auto cheapest = std::ranges::min_element(
        block_.costs, {}, [&](const auto& row) { return leakbound::dot(masses, row); });
    return static_cast<std::uint32_t>(cheapest - block_.costs.begin());
  }

  [[nodiscard]] Sparse masses_in(std::size_t part) const {
    Sparse masses;
    for (const std::uint32_t c : programs_[0].classes_of(part)) {
      masses.push_back({c, source_.mass[c]});
    }
    return masses;
  }

  // Together these are randomised response, which gives every class a meaningful price.
  void add_diluted_parts() {
    for (const ColumnProgram& program : programs_) {
      for (std::size_t part = 0; part < program.parts(); ++part) {
        if (std::optional<Column> column = program.diluted(part)) {
          master_.add({std::move(*column), cheapest_value(masses_in(part))});
        }
      }
    }
  }

  // A degenerate master's prices jump between extremes, and then every search ends at the same few
  // columns. So some searches follow their recent average.
  void steady_prices() {
    steady_.resize(source_.inputs());
    for (std::size_t c = 0; c < steady_.size(); ++c) {
      steady_[c] += 0.3 * (master_.prices()[c] - steady_[c]);
    }
  }

  void offer(Output output, const std::vector<double>& prices) {
    const double reduced_cost = master_.reduced_cost(output, master_.prices());
    const double capacity = dot(output.column, source_.mass) / std::ranges::max(output.column);
    if (std::min(reduced_cost, master_.reduced_cost(output, prices)) < -kWorthAdding &&
        master_.add(std::move(output))) {
      promised_ += std::max(-reduced_cost, 0.0) * capacity;
    }
  }

  static std::vector<double> less(std::vector<double> costs, const std::vector<double>& prices) {
    for (std::size_t c = 0; c < costs.size(); ++c) {
      costs[c] -= prices[c];
    }
    return costs;
  }

  // The costs are linear, so this finds the best column of each value.
  void price_values(Budget& budget) {
    for (std::size_t tried = 0; tried < block_.values.size() && !budget.exhausted(); ++tried) {
      const auto v = static_cast<std::uint32_t>(turn_++ % block_.values.size());
      for (ColumnProgram& program : programs_) {
        for (const auto* prices : {&master_.prices(), &std::as_const(steady_)}) {
          if (auto column = program.cheapest(less(block_.costs[v], *prices), budget)) {
            offer({std::move(*column), v}, *prices);
          }
        }
      }
    }
  }

  void price_groups(Budget& budget) {
    Mixture starts;
    // A small block has the time for several tries at each class.
    const std::size_t parts = programs_[0].parts();
    for (std::size_t seed = 0; seed < std::max<std::size_t>(parts, 60); ++seed) {
      starts.push_back(masses_in(turn_++ % parts));
    }
    for (const Output& output : master_.kernel()) {
      starts.push_back(master_.masses(output.column));
    }
    for (std::size_t left = starts.size(); left > 0 && !budget.exhausted(); --left) {
      std::swap(starts[random_.below(left)], starts[left - 1]);
      descend(starts[left - 1], left % 2 == 0 ? master_.prices() : steady_, budget);
    }
  }

  // Entropy lies below each of its tangents, so the best column under one is no worse than the
  // point where it touches.
  void descend(Sparse start, const std::vector<double>& prices, Budget& budget) {
    constexpr int kMostSteps = 5;
    ColumnProgram& program = programs_[random_.below(programs_.size())];
    std::optional<Output> best;
    double least = HUGE_VAL;
    double smoothing = 0.5 * std::pow(0.004, random_.uniform());
    for (int step = 0; step < kMostSteps; ++step, smoothing /= 10) {
      auto column = program.cheapest(less(tangent(start, smoothing, step == 0), prices), budget);
      const double reduced_cost = column ? master_.reduced_cost({*column}, prices) : HUGE_VAL;
      if (!column || reduced_cost > least - 1e-6) {
        break;
      }
      least = reduced_cost;
      start = master_.masses(*column);
      best = Output{std::move(*column)};
    }
    if (best) {
      offer(std::move(*best), prices);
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

  const Block& block_;
  const Source& source_;
  std::deque<ColumnProgram> programs_;
  BlockMaster master_;
  SearchRandom random_;
  Sparse target_prior_;
  std::vector<double> steady_;
  double promised_ = 0;  // The most that this round's new columns can gain, at the present prices.
  std::size_t turn_ = 0;
};

}  // namespace

std::vector<Output> search_block(const Block& block, const std::vector<View>& views,
                                 const Allowed& allowed, const std::vector<Column>& start,
                                 Budget& budget) {
  return BlockSearch(block, views, allowed).run(start, budget);
}

}  // namespace leakbound::population
