// With a confidence, most columns give most classes one same chance. To keep the program sparse,
// such a column lists only its departures from that level, and puts the level in a row of its own.
// The program's first column carries the sum of the levels back to every class.

#include "design/population/block_master.h"

#include <algorithm>
#include <iterator>

#include "solver/core/pricer.h"

namespace leakbound::population {
namespace {

constexpr double kLeastWeight = 1e-13;

double median(Column column) {
  const auto middle = column.begin() + (std::ssize(column) - 1) / 2;
  std::nth_element(column.begin(), middle, column.end());
  return *middle;
}

}  // namespace

BlockMaster::BlockMaster(const Block& block, const std::vector<View>& views,
                         const std::optional<Region>& mean)
    : block_(block),
      views_(views),
      mean_(mean),
      classes_(static_cast<std::uint32_t>(block.source.inputs())),
      prices_(classes_) {
  Sparse carrier;
  for (std::uint32_t c = 0; c < classes_; ++c) {
    program_.add_row(1);
    carrier.push_back({c, 1});
  }
  program_.add_row(0);
  carrier.push_back({classes_, -1});
  program_.add_column(std::move(carrier), 0);
  program_.add_to_start(0, 1);
  for (std::size_t row = 0; mean && row < views.size() * rows_per_view(); ++row) {
    program_.add_row(1, true);
  }

  const Column constant(classes_, 1);
  for (std::uint32_t v = 0; v < block.value_masses.size(); ++v) {
    program_.add_row(1);
    add({constant, v});
    program_.add_to_start(outputs_.size(), block.value_masses[v]);
  }
  if (block.value_masses.empty()) {
    Output cheapest{constant};
    for (std::uint32_t v = 1; v < block.values.size(); ++v) {
      cheapest.value = cost({constant, v}) < cost(cheapest) ? v : cheapest.value;
    }
    add(std::move(cheapest));
    program_.add_to_start(1, 1);
  }
}

Sparse BlockMaster::masses(const Column& column) const {
  Sparse result = to_sparse(column);
  for (auto& [c, mass] : result) {
    mass *= block_.source.mass[c];
  }
  return result;
}

std::uint64_t BlockMaster::key(const Output& output) const {
  return key_of(normalised(masses(output.column))) + output.value;
}

double BlockMaster::cost(const Output& output) const {
  const Sparse posterior = normalised(masses(output.column));
  return block_.costs.empty() ? uncertainty(block_.source, posterior)
                              : leakbound::dot(posterior, block_.costs[output.value]);
}

std::uint32_t BlockMaster::rows_per_view() const {
  return mean_->shape == Region::Shape::kWeighted ? static_cast<std::uint32_t>(block_.values.size())
                                                  : 1;
}

Sparse BlockMaster::side_entries(const Output& output) const {
  Sparse entries;
  std::uint32_t row = classes_ + 1;
  for (std::size_t view = 0; mean_ && view < views_.size(); ++view) {
    const std::size_t secrets = views_[view].prior.size();
    std::vector<double> prior;
    std::vector<double> lifts(secrets);
    for (std::size_t s = 0; s < secrets; ++s) {
      prior.push_back(views_[view].prior[s].low);
      for (std::uint32_t c = 0; c < classes_; ++c) {
        lifts[s] += output.column[c] * block_.profiles[c][2 * (view * secrets + s)];
      }
    }
    const double chance = std::max(dot(prior, lifts), 1e-300);
    std::ranges::transform(lifts, lifts.begin(), [&](double given) { return given / chance; });
    entries.push_back({row + output.value % rows_per_view(),
                       chance * mean_->divergence_of(lifts, prior) / mean_->level});
    row += rows_per_view();
  }
  if (!block_.value_masses.empty()) {
    entries.push_back({row + output.value,
                       dot(output.column, block_.source.mass) / block_.value_masses[output.value]});
  }
  return entries;
}

double BlockMaster::reduced_cost(const Output& output, const std::vector<double>& prices) const {
  const Sparse of_classes = masses(output.column);
  double worth = leakbound::dot(of_classes, prices);
  for (const auto& [row, entry] : side_entries(output)) {
    worth += entry * program_.dual(row) / classes_;
  }
  return cost(output) - worth / sum(of_classes);
}

bool BlockMaster::add(Output output) {
  if (!keys_.insert(key(output)).second) {
    return false;
  }
  Column& column = output.column;
  const double largest = std::ranges::max(column);
  std::ranges::transform(column, column.begin(), [&](double chance) { return chance / largest; });
  const double level = median(column);
  const double mass = dot(column, block_.source.mass);
  Sparse entries;
  for (std::uint32_t c = 0; c < classes_; ++c) {
    if (column[c] != level) {
      entries.push_back({c, column[c] - level});
    }
  }
  if (level > 0) {
    entries.push_back({classes_, level});
  }
  std::ranges::copy(side_entries(output), std::back_inserter(entries));
  // Counted in units that make a typical column cost about 1.
  program_.add_column(std::move(entries), classes_ * mass * cost(output));
  outputs_.push_back(std::move(output));
  return true;
}

bool BlockMaster::solve(Budget& budget) {
  if (program_.solve(budget) != GrowingProgram::Outcome::kOptimal) {
    return false;
  }
  for (std::uint32_t c = 0; c < classes_; ++c) {
    prices_[c] = program_.dual(c) / classes_ / block_.source.mass[c];
  }
  drop_unpromising();
  return true;
}

void BlockMaster::drop_unpromising() {
  std::vector<bool> dropped = program_.unpromising(8 * program_.rows() + 100, [&](std::size_t j) {
    return j == 0 ? 1 : dot(outputs_[j - 1].column, block_.source.mass);
  });
  dropped[0] = false;
  program_.remove(std::vector<bool>(program_.rows()), dropped);
  std::vector<Output> kept;
  for (std::size_t j = 0; j < outputs_.size(); ++j) {
    if (dropped[j + 1]) {
      keys_.erase(key(outputs_[j]));
    } else {
      kept.push_back(std::move(outputs_[j]));
    }
  }
  outputs_ = std::move(kept);
}

std::vector<Output> BlockMaster::kernel() const {
  std::vector<Output> used;
  for (std::size_t j = 0; j < outputs_.size(); ++j) {
    if (const double weight = program_.value(j + 1); weight > kLeastWeight) {
      for (double& chance : used.emplace_back(outputs_[j]).column) {
        chance *= weight;
      }
    }
  }
  return used;
}

double BlockMaster::objective() const {
  double total = 0;
  for (const Output& output : kernel()) {
    total += dot(output.column, block_.source.mass) * cost(output);
  }
  return total;
}

}  // namespace leakbound::population
