#pragma once

#include <cstdint>
#include <vector>

#include "model/source.h"

namespace leakbound::watchdog {

/// The sums over some useful values that decide what their group leaks and loses.
struct Part {
  double mass = 0;
  /// The lifts times the mass.
  Sparse lifted{};
  /// The mass on each value of the target, if there is one.
  Sparse targets{};
};

Part part_of(const Source& source, std::size_t value);

/// A group under construction, held densely so that a change is priced without being made.
class Pile {
 public:
  explicit Pile(const Source& source);

  void clear();
  void add(const Part& in, const Part& out = {});
  [[nodiscard]] Part part() const;

  [[nodiscard]] double mass() const { return mass_; }
  /// The group's share of H(T|U) in nats, up to a sum that is the same for every partition.
  [[nodiscard]] double loss_after(const Part& in = {}, const Part& out = {}) const;
  /// Valid until the next call.
  const std::vector<double>& lifts_after(const Part& in = {}, const Part& out = {});

 private:
  [[nodiscard]] double target_terms_after(const Part& in, const Part& out) const;

  double mass_ = 0;
  std::vector<double> lifted_;
  std::vector<double> targets_;
  /// Lists every target value of non-zero mass, some perhaps twice.
  std::vector<std::uint32_t> touched_;
  double target_terms_ = 0;
  std::vector<double> lifts_;
};

}  // namespace leakbound::watchdog
