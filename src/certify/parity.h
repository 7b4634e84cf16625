// "parity" is the greatest total variation between P(U|s) and P(U|s'), over all pairs.
#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "certify/channel.h"

namespace leakbound::certify {

/// Decides it exactly.
bool parity_is_within(const Joint& joint, const Channel& channel, const mpq_class& limit);

/// Measures it for a report, from one output after another.
class ParityMeter {
 public:
  explicit ParityMeter(const Joint& joint) : joint_(joint), outputs_of_(joint.secret_mass.size()) {}

  void add(const Output& output);
  [[nodiscard]] double greatest() const;

 private:
  /// A numbered secret value or output, and P(u|s).
  using Chances = std::vector<std::pair<std::uint32_t, double>>;

  const Joint& joint_;
  /// Both leave out the chances of zero, which are most of them when the secret has many values.
  std::vector<Chances> secrets_of_;
  std::vector<Chances> outputs_of_;
};

}  // namespace leakbound::certify
