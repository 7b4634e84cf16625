#include "design/population/column_program.h"

#include <algorithm>
#include <numeric>

namespace leakbound::population {
namespace {

constexpr double kTolerance = 1e-10;
constexpr double kLeastGain = 1e-7;
// A share of the mass below this is the noise of a degenerate basis.
constexpr double kLeastShare = 1e-13;

}  // namespace

ColumnProgram::ColumnProgram(const Block& block, const std::vector<View>& views)
    : block_(block),
      views_(views),
      sets_(block),
      width_(block.profiles[0].size()),
      program_({{1, 1}}, LinearProgram::Kind::kDense, kTolerance, kLeastGain) {
  std::vector<std::uint32_t> all(block.profiles.size());
  std::iota(all.begin(), all.end(), 0);
  for (const std::uint32_t c : all) {
    add_layer(sets_.layer_of({c}), 0);
  }
  for (std::size_t g = 0; block.groups.size() > 1 && g < block.groups.size(); ++g) {
    add_layer(sets_.layer_of(block.groups[g]), 0);
  }
  add_layer(sets_.layer_of(all), 0);
  lasting_ = layers_.size();
}

double ColumnProgram::cost_of(const Layer& layer, const std::vector<double>& costs) const {
  double cost = 0;
  for (const std::uint32_t c : layer.classes) {
    cost += block_.source.mass[c] * costs[c];
  }
  return cost / layer.mass;
}

void ColumnProgram::add_layer(Layer layer, double cost) {
  LinearProgram::Column entries{{0, 1}};
  for (const Cut& cut : cuts_) {
    entries.push_back({static_cast<std::uint32_t>(entries.size()), dot(cut, layer.profile)});
  }
  program_.add_columns({entries});
  program_.set_cost(layers_.size(), cost);
  layers_.push_back(std::move(layer));
}

bool ColumnProgram::add_cuts(const Profile& profile) {
  const std::size_t before = cuts_.size();
  for (Cut& cut : cuts_against(profile, &Regions::aimed, views_)) {
    const double largest =
        std::abs(std::ranges::max(cut, {}, [](double a) { return std::abs(a); }));
    std::ranges::transform(cut, cut.begin(), [&](double entry) { return entry / largest; });
    if (dot(cut, profile) < kTolerance || std::ranges::find(cuts_, cut) != cuts_.end()) {
      continue;
    }
    std::vector<Entry> entries;
    entries.reserve(layers_.size());
    for (const Layer& layer : layers_) {
      entries.push_back({static_cast<std::uint32_t>(entries.size()), dot(cut, layer.profile)});
    }
    program_.add_row({-HUGE_VAL, 0}, entries);
    cuts_.push_back(std::move(cut));
  }
  return cuts_.size() > before;
}

bool ColumnProgram::add_large_sets(const std::vector<double>& costs) {
  const std::span<const double> duals = program_.duals();
  const double of_mass = duals[0];
  Profile of_limits(width_);
  for (std::size_t i = 0; i < cuts_.size(); ++i) {
    add_scaled(of_limits, cuts_[i], duals[i + 1]);
  }
  std::vector<double> net_costs(costs.size());
  for (std::size_t c = 0; c < costs.size(); ++c) {
    net_costs[c] = block_.source.mass[c] * (costs[c] - of_mass);
  }
  const std::size_t before = layers_.size();
  for (std::vector<std::uint32_t>& classes : sets_.large_sets(net_costs, of_limits)) {
    if (std::ranges::find(layers_, classes, &Layer::classes) != layers_.end()) {
      continue;
    }
    Layer layer = sets_.layer_of(std::move(classes));
    const double cost = cost_of(layer, costs);
    if (cost - of_mass - dot(of_limits, layer.profile) < -kLeastGain) {
      add_layer(std::move(layer), cost);
    }
  }
  return layers_.size() > before;
}

void ColumnProgram::drop_idle() {
  std::vector<int> idle;
  const bool has_many_layers = layers_.size() > lasting_ + 30 + 2 * width_;
  for (std::size_t j = layers_.size(); has_many_layers && j-- > lasting_;) {
    if (!program_.is_basic(j)) {
      idle.push_back(static_cast<int>(j));
      layers_.erase(layers_.begin() + idle.back());
    }
  }
  program_.remove_columns(idle);
  idle.clear();
  const bool has_many_cuts = cuts_.size() > 30 + 3 * width_;
  for (std::size_t row = cuts_.size(); has_many_cuts && row > 0; --row) {
    if (program_.is_slack(row)) {
      idle.push_back(static_cast<int>(row));
      cuts_.erase(cuts_.begin() + idle.back() - 1);
    }
  }
  program_.remove_rows(idle);
}

std::optional<Column> ColumnProgram::cheapest(const std::vector<double>& costs, Budget& budget) {
  constexpr int kMostSteps = 200;
  drop_idle();
  for (std::size_t j = 0; j < layers_.size(); ++j) {
    program_.set_cost(j, cost_of(layers_[j], costs));
  }
  std::optional<Column> best;
  for (int step = 0; step < kMostSteps && !budget.exhausted() &&
                     program_.solve(LinearProgram::Method::kPrimal, budget);
       ++step) {
    Column column(costs.size());
    Profile profile(width_);
    for (std::size_t j = 0; j < layers_.size(); ++j) {
      if (const double share = program_.values()[j]; share > kLeastShare) {
        add_scaled(profile, layers_[j].profile, share);
        for (const std::uint32_t c : layers_[j].classes) {
          column[c] += share / layers_[j].mass;
        }
      }
    }
    budget.spend(2.5 * static_cast<double>(width_ * (8 * width_ + layers_.size())));
    if (cuts_against(profile, &Regions::accepted, views_).empty()) {
      best = std::move(column);
      if (!add_large_sets(costs)) {
        break;
      }
    } else if (!add_cuts(profile)) {
      break;
    }
  }
  return best;
}

std::optional<Column> ColumnProgram::diluted(std::size_t part) const {
  const Layer& own = layers_[part];
  const Layer& all = layers_[lasting_ - 1];
  double share = 0;
  // Each step meets the cuts that the last one broke, so few are needed.
  for (int step = 0; step < 30 && share < 1 - 1e-6; ++step) {
    Profile profile(width_);
    add_scaled(profile, own.profile, 1 - share);
    add_scaled(profile, all.profile, share);
    if (cuts_against(profile, &Regions::accepted, views_).empty()) {
      Column column(block_.profiles.size(), share);
      for (const std::uint32_t c : own.classes) {
        column[c] += (1 - share) / own.mass;
      }
      return column;
    }
    for (const Cut& cut : cuts_against(profile, &Regions::aimed, views_)) {
      const double alone = dot(cut, own.profile);
      share = std::max(share, alone / (alone - dot(cut, all.profile)));
    }
  }
  return std::nullopt;
}

}  // namespace leakbound::population
