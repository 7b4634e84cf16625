#include "design/population/column_program.h"

#include <ClpSimplex.hpp>
#include <CoinError.hpp>
#include <algorithm>
#include <numeric>

#include "leakbound/error.h"

namespace leakbound::population {
namespace {

constexpr double kTolerance = 1e-10;
constexpr double kLeastGain = 1e-7;
// A share of the mass below this is the noise of a degenerate basis.
constexpr double kLeastShare = 1e-13;

}  // namespace

ColumnProgram::ColumnProgram(const Block& block, const std::vector<View>& views,
                             const Regions& regions)
    : block_(block),
      views_(views),
      regions_(regions),
      sets_(block),
      width_(block.profiles[0].size()),
      lp_(std::make_unique<ClpSimplex>()) {
  lp_->setLogLevel(0);
  lp_->scaling(0);
  lp_->setPrimalTolerance(kTolerance);
  lp_->addRow(0, nullptr, nullptr, 1, 1);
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

ColumnProgram::~ColumnProgram() = default;

double ColumnProgram::cost_of(const Layer& layer, const std::vector<double>& costs) const {
  double cost = 0;
  for (const std::uint32_t c : layer.classes) {
    cost += block_.source.mass[c] * costs[c];
  }
  return cost / layer.mass;
}

void ColumnProgram::add_layer(Layer layer, double cost) {
  std::vector<int> rows(cuts_.size() + 1);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<double> entries{1};
  for (const Cut& cut : cuts_) {
    entries.push_back(dot(cut, layer.profile));
  }
  lp_->addColumn(static_cast<int>(rows.size()), rows.data(), entries.data(), 0, COIN_DBL_MAX, cost);
  layers_.push_back(std::move(layer));
}

bool ColumnProgram::add_cuts(const Profile& profile) {
  const std::size_t before = cuts_.size();
  std::vector<int> columns(layers_.size());
  std::iota(columns.begin(), columns.end(), 0);
  for (Cut& cut : cuts_against(profile, regions_.aimed, views_)) {
    const double largest =
        std::abs(std::ranges::max(cut, {}, [](double a) { return std::abs(a); }));
    std::ranges::transform(cut, cut.begin(), [&](double entry) { return entry / largest; });
    if (dot(cut, profile) < kTolerance || std::ranges::find(cuts_, cut) != cuts_.end()) {
      continue;
    }
    std::vector<double> entries;
    entries.reserve(layers_.size());
    for (const Layer& layer : layers_) {
      entries.push_back(dot(cut, layer.profile));
    }
    lp_->addRow(static_cast<int>(columns.size()), columns.data(), entries.data(), -COIN_DBL_MAX, 0);
    cuts_.push_back(std::move(cut));
  }
  return cuts_.size() > before;
}

bool ColumnProgram::add_large_sets(const std::vector<double>& costs) {
  const double* duals = lp_->dualRowSolution();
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
    if (lp_->getColumnStatus(static_cast<int>(j)) != ClpSimplex::basic) {
      idle.push_back(static_cast<int>(j));
      layers_.erase(layers_.begin() + idle.back());
    }
  }
  if (!idle.empty()) {
    lp_->deleteColumns(static_cast<int>(idle.size()), idle.data());
  }
  idle.clear();
  const bool has_many_cuts = cuts_.size() > 30 + 3 * width_;
  for (std::size_t row = cuts_.size(); has_many_cuts && row > 0; --row) {
    if (lp_->getRowStatus(static_cast<int>(row)) == ClpSimplex::basic) {
      idle.push_back(static_cast<int>(row));
      cuts_.erase(cuts_.begin() + idle.back() - 1);
    }
  }
  if (!idle.empty()) {
    lp_->deleteRows(static_cast<int>(idle.size()), idle.data());
  }
}

bool ColumnProgram::solve(Budget& budget) {
  const auto run = [&](auto method) {
    lp_->setMaximumIterations(50 * lp_->numberRows() + 200);
    try {
      method();
    } catch (const CoinError& error) {
      throw Error("the linear program failed: " + error.message());
    }
    budget.spend(5e4 + (12.0 + lp_->numberIterations()) * (2000 + 2.0 * lp_->getNumElements()));
    return lp_->isProvenOptimal();
  };
  // The program is feasible and bounded, so any other verdict is numerical trouble.
  return run([&] { lp_->primal(); }) || run([&] {
           lp_->allSlackBasis(true);
           lp_->dual();
         });
}

std::optional<Column> ColumnProgram::cheapest(const std::vector<double>& costs, Budget& budget) {
  constexpr int kMostSteps = 200;
  drop_idle();
  for (std::size_t j = 0; j < layers_.size(); ++j) {
    lp_->setObjectiveCoefficient(static_cast<int>(j), cost_of(layers_[j], costs));
  }
  std::optional<Column> best;
  for (int step = 0; step < kMostSteps && !budget.exhausted() && solve(budget); ++step) {
    Column column(costs.size());
    Profile profile(width_);
    for (std::size_t j = 0; j < layers_.size(); ++j) {
      if (const double share = lp_->primalColumnSolution()[j]; share > kLeastShare) {
        add_scaled(profile, layers_[j].profile, share);
        for (const std::uint32_t c : layers_[j].classes) {
          column[c] += share / layers_[j].mass;
        }
      }
    }
    budget.spend(2.5 * static_cast<double>(width_ * (8 * width_ + layers_.size())));
    if (cuts_against(profile, regions_.accepted, views_).empty()) {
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
    if (cuts_against(profile, regions_.accepted, views_).empty()) {
      Column column(block_.profiles.size(), share);
      for (const std::uint32_t c : own.classes) {
        column[c] += (1 - share) / own.mass;
      }
      return column;
    }
    for (const Cut& cut : cuts_against(profile, regions_.aimed, views_)) {
      const double alone = dot(cut, own.profile);
      share = std::max(share, alone / (alone - dot(cut, all.profile)));
    }
  }
  return std::nullopt;
}

}  // namespace leakbound::population
