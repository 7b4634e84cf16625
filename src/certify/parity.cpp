#include "certify/parity.h"

#include <algorithm>

#include "certify/information.h"

namespace leakbound::certify {

bool parity_is_within(const Joint& joint, const Channel& channel, const mpq_class& limit) {
  const std::vector<mpz_class>& mass = joint.secret_mass;
  std::vector<std::vector<mpz_class>> outputs;
  for_each_output(joint, channel, [&](const Output& output) {
    std::vector<mpz_class>& own = outputs.emplace_back(mass.size());
    for (const std::uint32_t s : output.secrets) {
      own[s] = output.mass[s];
    }
  });
  for (std::size_t s = 0; s < mass.size(); ++s) {
    for (std::size_t other = 0; other < s; ++other) {
      mpz_class twice;
      for (const std::vector<mpz_class>& output : outputs) {
        twice += abs(output[s] * mass[other] - output[other] * mass[s]);
      }
      if (twice > 2 * limit * mass[s] * mass[other] * kKernelDenominator) {
        return false;
      }
    }
  }
  return true;
}

void ParityMeter::add(const Output& output) {
  const auto number = static_cast<std::uint32_t>(secrets_of_.size());
  Chances& secrets = secrets_of_.emplace_back();
  secrets.reserve(output.secrets.size());
  for (const std::uint32_t s : output.secrets) {
    const double chance = ratio(output.mass[s], joint_.secret_mass[s]) / kKernelDenominator;
    secrets.emplace_back(s, chance);
    outputs_of_[s].emplace_back(number, chance);
  }
}

double ParityMeter::greatest() const {
  // Within this of 1, two secret values share no output.
  constexpr double kRounding = 1e-12;
  double most = 0;
  std::vector<double> overlaps(outputs_of_.size());
  for (const Chances& outputs : outputs_of_) {
    std::ranges::fill(overlaps, 0);
    // Summed in the same order as the overlaps, so that equal chances give exactly zero.
    double whole = 0;
    for (const auto& [output, chance] : outputs) {
      whole += chance;
      for (const auto& [other, theirs] : secrets_of_[output]) {
        overlaps[other] += std::min(chance, theirs);
      }
    }
    most = std::max(most, whole - std::ranges::min(overlaps));
    if (most > 1 - kRounding) {
      return 1;
    }
  }
  return most;
}

}  // namespace leakbound::certify
