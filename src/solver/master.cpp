#include "solver/master.h"

#include <algorithm>
#include <utility>

#include "solver/observed/grouped_master.h"
#include "solver/observed/maps.h"
#include "solver/posterior_master.h"

namespace leakbound {

Master::Master(const Source& source, const Region& region, Mixture start)
    : source_(source),
      region_(region),

      mixture_(std::move(start)),
      prices_{std::vector<double>(source.inputs())} {
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    program_.add_row(1);
  }
  if (!region.is_per_output()) {
    program_.add_row(1, true);
  }
}

Sparse Master::input_entries(Sparse masses) const {
  for (auto& [x, mass] : masses) {
    mass /= source_.mass[x];
  }
  return masses;
}

Sparse Master::leakage_entry(const Sparse& posterior) const {
  if (region_.is_per_output()) {
    return {};
  }
  const double divergence =
      region_.divergence_of(lifts_of(source_, posterior), source_.secret_prior);
  return compacted({{static_cast<std::uint32_t>(source_.inputs()), divergence / region_.level}});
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
  return outcome == GrowingProgram::Outcome::kOptimal;
}

void Master::refine() {
  if (is_from_program_) {
    program_.refine();
    mixture_ = read_mixture();
  }
}

std::unique_ptr<Master> make_master(const Source& source, const Region& region,
                                    const Mixture& start) {
  if (has_map_structure(source)) {
    return std::make_unique<GroupedMaster>(source, region, start);
  }
  return std::make_unique<PosteriorMaster>(source, region, start);
}

}  // namespace leakbound
