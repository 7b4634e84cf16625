#include "solver/master/master.h"

#include <algorithm>

#include "solver/core/maps.h"
#include "solver/master/grouped_master.h"

namespace leakbound {

Master::Master(const Source& source, const Region& region, Mixture start, SideLimit side)
    : source_(source),
      region_(region),
      mixture_(std::move(start)),
      prices_{std::vector<double>(source.inputs())},
      side_(std::move(side)) {
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    program_.add_row(1);
  }
  if (!region.is_per_output()) {
    program_.add_row(1, true);
  }
  if (side_.measure) {
    program_.add_row(side_.most / region.level, true);
  }
}

Sparse Master::input_entries(Sparse masses) const {
  for (auto& [x, mass] : masses) {
    mass /= source_.mass[x];
  }
  return masses;
}

Sparse Master::mean_entries(const Sparse& posterior) const {
  if (region_.is_per_output()) {
    return {};
  }
  const double divergence =
      region_.divergence_of(lifts_of(source_, posterior), source_.secret_prior);
  const auto row = static_cast<std::uint32_t>(source_.inputs());
  Sparse entries = compacted({{row, divergence / region_.level}});
  if (const double measure = side_.measure ? side_.measure(posterior) : 0; measure != 0) {
    entries.push_back({row + 1, measure / region_.level});
  }
  return entries;
}

double Master::weight_to_fill(const Sparse& entries) {
  double size = 0;
  for (const Entry& entry : entries) {
    size += std::abs(entry.value);
  }
  return 1 / size;
}

bool Master::solve(Budget& budget) {
  drop_unpromising();
  const auto outcome = program_.solve(budget);
  if (outcome == GrowingProgram::Outcome::kFailed) {
    return false;
  }
  mixture_ = read_mixture();
  is_from_program_ = true;
  for (std::size_t x = 0; x < source_.inputs(); ++x) {
    prices_.inputs[x] = program_.dual(x) / (scale() * source_.mass[x]);
  }
  if (!region_.is_per_output()) {
    prices_.leakage = std::max(-program_.dual(source_.inputs()) / (scale() * region_.level), 0.0);
  }
  if (side_.measure) {
    side_price_ = std::max(-program_.dual(source_.inputs() + 1) / (scale() * region_.level), 0.0);
  }
  return outcome == GrowingProgram::Outcome::kOptimal;
}

void Master::refine() {
  if (is_from_program_) {
    program_.refine();
    mixture_ = read_mixture();
  }
}

std::unique_ptr<Master> make_master(const Source& source, const Region& region,
                                    const Mixture& start, const SideLimit& side) {
  if (has_map_structure(source)) {
    return std::make_unique<GroupedMaster>(source, region, start, side);
  }
  return std::make_unique<PosteriorMaster>(source, region, start, side);
}

PosteriorMaster::PosteriorMaster(const Source& source, const Region& region, const Mixture& start,
                                 const SideLimit& side)
    : Master(source, region, start, side) {
  // Column 0 releases nothing. It is exactly feasible, whatever rounding did to the others.
  PosteriorMaster::add(to_sparse(source.mass));
  for (const auto& output : start) {
    const Sparse posterior = normalised(output);
    PosteriorMaster::add(posterior);
    const std::uint64_t key = key_of(posterior);
    const auto column = std::find_if(columns_.rbegin(), columns_.rend(),
                                     [&](const Column& c) { return c.key == key; });
    program_.add_to_start(columns_.rend() - column - 1, sum(output) / column->capacity);
  }
}

bool PosteriorMaster::add(const Sparse& posterior) {
  const std::uint64_t key = key_of(posterior);
  if (!keys_.insert(key).second) {
    return false;
  }
  const Sparse means = mean_entries(posterior);
  const double capacity = std::min(capacity_of(source_, posterior), weight_to_fill(means));
  Sparse entries = compacted(input_entries(scaled(posterior, capacity)));
  for (const auto& [row, entry] : means) {
    entries.push_back({row, entry * capacity});
  }
  program_.add_column(std::move(entries), scale() * capacity * uncertainty(source_, posterior));
  columns_.push_back({posterior, capacity, key});
  return true;
}

void PosteriorMaster::drop_unpromising() {
  std::vector<bool> gone = program_.unpromising(
      2 * program_.rows() + 200, [&](std::size_t j) { return columns_[j].capacity; });
  gone[0] = false;
  program_.remove(std::vector<bool>(program_.rows()), gone);
  std::size_t j = 0;
  std::erase_if(columns_,
                [&](const Column& column) { return gone[j++] && keys_.erase(column.key) > 0; });
}

Mixture PosteriorMaster::read_mixture() const {
  Mixture mixture;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (program_.value(j) > 0) {
      mixture.push_back(scaled(columns_[j].posterior, program_.value(j) * columns_[j].capacity));
    }
  }
  return mixture;
}

Mixture PosteriorMaster::basis() const {
  Mixture posteriors;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (program_.is_basic(j)) {
      posteriors.push_back(columns_[j].posterior);
    }
  }
  return posteriors;
}

}  // namespace leakbound
