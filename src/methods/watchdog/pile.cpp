#include "methods/watchdog/pile.h"

#include <algorithm>

namespace leakbound::watchdog {

Part part_of(const Source& source, std::size_t value) {
  const double mass = source.mass[value];
  return {mass, scaled(source.lifts[value], mass),
          source.has_target() ? scaled(source.targets[value], mass) : Sparse{}};
}

Pile::Pile(const Source& source)
    : lifted_(source.secrets()), targets_(source.target_values), lifts_(source.secrets()) {}

void Pile::clear() {
  mass_ = 0;
  target_terms_ = 0;
  std::ranges::fill(lifted_, 0);
  for (const std::uint32_t t : touched_) {
    targets_[t] = 0;
  }
  touched_.clear();
}

void Pile::add(const Part& in, const Part& out) {
  target_terms_ = target_terms_after(in, out);
  mass_ += in.mass - out.mass;
  for (const auto& [s, lifted] : in.lifted) {
    lifted_[s] += lifted;
  }
  for (const auto& [s, lifted] : out.lifted) {
    lifted_[s] -= lifted;
  }
  for (const auto& [t, mass] : in.targets) {
    if (targets_[t] == 0) {
      touched_.push_back(t);
    }
    targets_[t] += mass;
  }
  for (const auto& [t, mass] : out.targets) {
    targets_[t] = std::max(targets_[t] - mass, 0.0);
  }
}

Part Pile::part() const {
  Part part{mass_, to_sparse(lifted_)};
  for (const std::uint32_t t : touched_) {
    part.targets.push_back({t, targets_[t]});
  }
  std::sort(part.targets.begin(), part.targets.end());
  part.targets.erase(std::unique(part.targets.begin(), part.targets.end()), part.targets.end());
  return part;
}

double Pile::target_terms_after(const Part& in, const Part& out) const {
  double terms = target_terms_;
  auto gain = in.targets.begin();
  auto loss = out.targets.begin();
  while (gain != in.targets.end() || loss != out.targets.end()) {
    const std::uint32_t gained = gain != in.targets.end() ? gain->index : UINT32_MAX;
    const std::uint32_t lost = loss != out.targets.end() ? loss->index : UINT32_MAX;
    const std::uint32_t t = std::min(gained, lost);
    const double change = (gained == t ? gain++->value : 0) - (lost == t ? loss++->value : 0);
    terms += entropy_term(targets_[t] + change) - entropy_term(targets_[t]);
  }
  return terms;
}

double Pile::loss_after(const Part& in, const Part& out) const {
  return target_terms_after(in, out) - entropy_term(mass_ + in.mass - out.mass);
}

const std::vector<double>& Pile::lifts_after(const Part& in, const Part& out) {
  lifts_ = lifted_;
  for (const auto& [s, lifted] : in.lifted) {
    lifts_[s] += lifted;
  }
  for (const auto& [s, lifted] : out.lifted) {
    lifts_[s] -= lifted;
  }
  const double scale = 1 / (mass_ + in.mass - out.mass);
  for (double& lift : lifts_) {
    lift = std::max(lift * scale, 0.0);
  }
  return lifts_;
}

}  // namespace leakbound::watchdog
