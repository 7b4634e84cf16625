#include "solver/master/posterior_master.h"

#include <algorithm>
#include <utility>

namespace leakbound {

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
