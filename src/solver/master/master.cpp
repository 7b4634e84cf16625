#include "solver/master/master.h"

#include <algorithm>

#include "solver/core/maps.h"
#include "solver/master/grouped_master.h"

namespace leakbound {

Master::Master(MasterProblem problem, Mixture start)
    : problem_(std::move(problem)),
      source_(problem_.source),
      rows_(problem_.rows()),
      mixture_(std::move(start)),
      prices_{.inputs = std::vector<double>(source_.inputs()),
              .limits = std::vector<double>(rows_.size())} {
  for (std::size_t x = 0; x < source_.inputs(); ++x) {
    program_.add_row(1);
  }
  for (const MasterProblem::Row& row : rows_) {
    program_.add_row(row.most / row.size, !row.is_exact);
  }
}

double Master::objective() const {
  if (problem_.costs.empty()) {
    return uncertainty(source_, mixture_);
  }
  double total = 0;
  for (std::uint32_t value = 0; value < mixture_.size(); ++value) {
    total += problem_.cost(mixture_[value], value);
  }
  return total;
}

Sparse Master::input_entries(Sparse masses) const {
  for (auto& [x, mass] : masses) {
    mass /= source_.mass[x];
  }
  return masses;
}

Sparse Master::mean_entries(const Sparse& posterior, std::uint32_t value) const {
  Sparse entries = problem_.uses(posterior, value);
  for (auto& [row, entry] : entries) {
    entry /= rows_[row].size;
    row += source_.inputs();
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
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const double price = -program_.dual(source_.inputs() + row) / (scale() * rows_[row].size);
    prices_.limits[row] = rows_[row].is_exact ? price : std::max(price, 0.0);
  }
  prices_.leakage = problem_.region.shape == Region::Shape::kAverage ? prices_.limits.front() : 0;
  return outcome == GrowingProgram::Outcome::kOptimal;
}

void Master::refine() {
  if (is_from_program_) {
    program_.refine();
    mixture_ = read_mixture();
  }
}

std::unique_ptr<Master> make_master(MasterProblem problem, Mixture start) {
  if (start.empty()) {
    const Sparse whole = to_sparse(problem.source.mass);
    start.resize(std::max<std::size_t>(problem.costs.size(), 1));
    start[problem.cheapest_value(whole)] = whole;
    for (std::size_t value = 0; value < problem.value_masses.size(); ++value) {
      start[value] = scaled(whole, problem.value_masses[value]);
    }
  }
  if (has_map_structure(problem.source) && !problem.region.several && !problem.has_levels) {
    return std::make_unique<GroupedMaster>(std::move(problem), start);
  }
  return std::make_unique<PosteriorMaster>(std::move(problem), start);
}

PosteriorMaster::PosteriorMaster(MasterProblem problem, const Mixture& start)
    : Master(std::move(problem), start) {
  if (problem_.has_levels) {
    Sparse carrier = input_entries(to_sparse(source_.mass));
    carrier.push_back({static_cast<std::uint32_t>(program_.rows()), -1});
    program_.add_row(0);
    program_.add_column(std::move(carrier), 0);
    // Such a search starts from the mechanism that says nothing.
    program_.add_to_start(0, 1);
    columns_.push_back({{}, 1, 0});
  }
  // These release nothing. They are exactly feasible, whatever rounding did to the others.
  const Sparse whole = to_sparse(source_.mass);
  PosteriorMaster::add(whole, problem_.cheapest_value(whole));
  for (std::uint32_t value = 0; value < problem_.value_masses.size(); ++value) {
    PosteriorMaster::add(whole, value);
  }
  lasting_ = columns_.size();
  for (std::uint32_t u = 0; u < start.size(); ++u) {
    if (start[u].empty()) {
      continue;
    }
    const Sparse posterior = normalised(start[u]);
    const std::uint32_t value = problem_.costs.empty() ? 0 : u;
    PosteriorMaster::add(posterior, value);
    const std::uint64_t key = key_of(posterior) + value;
    const auto column = std::find_if(columns_.rbegin(), columns_.rend(),
                                     [&](const Column& c) { return c.key == key; });
    program_.add_to_start(columns_.rend() - column - 1, sum(start[u]) / column->capacity);
  }
}

double PosteriorMaster::take_level(Sparse& entries) const {
  std::vector<double> chances(source_.inputs());
  for (const auto& [x, chance] : entries) {
    chances[x] = chance;
  }
  std::vector<double> sorted = chances;
  const auto middle = sorted.begin() + (std::ssize(sorted) - 1) / 2;
  std::nth_element(sorted.begin(), middle, sorted.end());
  entries.clear();
  for (std::uint32_t x = 0; x < chances.size(); ++x) {
    // Equal chances differ by the rounding of the posterior.
    if (std::abs(chances[x] - *middle) > 1e-14 * *middle) {
      entries.push_back({x, chances[x] - *middle});
    }
  }
  return *middle;
}

bool PosteriorMaster::add(const Sparse& posterior, std::uint32_t value) {
  const std::uint64_t key = key_of(posterior) + value;
  if (!keys_.insert(key).second) {
    return false;
  }
  const Sparse means = mean_entries(posterior, value);
  const double capacity = std::min(capacity_of(source_, posterior), weight_to_fill(means));
  Sparse entries = compacted(input_entries(scaled(posterior, capacity)));
  if (problem_.has_levels) {
    const double level = take_level(entries);
    entries.push_back({static_cast<std::uint32_t>(program_.rows() - 1), level});
  }
  for (const auto& [row, entry] : means) {
    entries.push_back({row, entry * capacity});
  }
  program_.add_column(std::move(entries), scale() * capacity * problem_.cost(posterior, value));
  columns_.push_back({posterior, capacity, key, value});
  return true;
}

void PosteriorMaster::drop_unpromising() {
  // Posteriors that a linear program has found are dear to find again.
  const std::size_t per_row = problem_.has_levels || !problem_.costs.empty() ? 8 : 2;
  std::vector<bool> gone = program_.unpromising(
      per_row * program_.rows() + 200, [&](std::size_t j) { return columns_[j].capacity; });
  std::fill_n(gone.begin(), lasting_, false);
  program_.remove(std::vector<bool>(program_.rows()), gone);
  std::size_t j = 0;
  std::erase_if(columns_,
                [&](const Column& column) { return gone[j++] && keys_.erase(column.key) > 0; });
}

Mixture PosteriorMaster::read_mixture() const {
  Mixture mixture(problem_.costs.size());
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (program_.value(j) > 0 && !columns_[j].posterior.empty()) {
      Sparse masses = scaled(columns_[j].posterior, program_.value(j) * columns_[j].capacity);
      Sparse& output = problem_.costs.empty() ? mixture.emplace_back() : mixture[columns_[j].value];
      output = output.empty() ? std::move(masses) : added(std::move(output), masses);
    }
  }
  return mixture;
}

Mixture PosteriorMaster::basis() const {
  Mixture posteriors;
  for (std::size_t j = 0; j < columns_.size(); ++j) {
    if (program_.is_basic(j) && !columns_[j].posterior.empty()) {
      posteriors.push_back(columns_[j].posterior);
    }
  }
  return posteriors;
}

}  // namespace leakbound
