#include "methods/chi2/mechanisms.h"

#include <algorithm>

#include "certify/validate.h"
#include "model/dense.h"

namespace leakbound {
namespace chi2 {
namespace {

using Vector = std::vector<double>;

// A channel nearer than this to singular would multiply the leakage of U by a million.
constexpr double kLeastDeterminant = 1e-6;

void require_epsilon_at_most(double epsilon, double largest) {
  // The slack admits the limit itself, when it is given back with ten digits.
  if (epsilon > largest * (1 + 1e-9)) {
    const double unit = std::pow(10.0, std::floor(std::log10(largest)) - 5);
    throw Unmet(fmt::format(
        "epsilon at most {:.6g} here, not {}, since beyond that a posterior would be negative",
        std::floor(largest * (1 + 1e-12) / unit) * unit, epsilon));
  }
}

// Two outputs: the first has this probability and the posterior useful + step · shift.
Matrix two_output_kernel(const Vector& useful, const Vector& shift, double probability,
                         double step) {
  Matrix kernel(2);
  for (std::size_t y = 0; y < useful.size(); ++y) {
    kernel[0].push_back(std::clamp(probability * (1 + step * shift[y] / useful[y]), 0.0, 1.0));
    kernel[1].push_back(1 - kernel[0].back());
  }
  return kernel;
}

Matrix inverse_of_2_by_2(const Matrix& channel) {
  const double determinant = channel[0][0] * channel[1][1] - channel[0][1] * channel[1][0];
  return {{channel[1][1] / determinant, -channel[0][1] / determinant},
          {-channel[1][0] / determinant, channel[0][0] / determinant}};
}

}  // namespace

void validate_reverse_channel(const Matrix& channel) {
  constexpr const char* kName = "the reverse channel P(U|U')";
  if (channel.size() != 2) {
    throw InputError(fmt::format("{} must be 2 by 2, but has {} rows", kName, channel.size()));
  }
  dense::validate_channel(channel, 2, kName);
  if (std::abs(channel[0][0] - channel[0][1]) < kLeastDeterminant) {
    throw InputError(fmt::format(
        "{} must be invertible, but its columns are the same, or within {:g}; the adversary would "
        "then learn nothing, whatever is released",
        kName, kLeastDeterminant));
  }
}

std::array<double, 2> gains_of(const Matrix& reverse_channel) {
  const Matrix inverse = inverse_of_2_by_2(reverse_channel);
  return {inverse[0][0] - inverse[1][0], inverse[0][1] - inverse[1][1]};
}

Chi2Mechanism symmetric_mechanism(const Matrix& joint, const Matrix& target,
                                  const Chi2Spectrum& spectrum, double epsilon, double radius) {
  require_epsilon_at_most(epsilon, spectrum.largest_epsilon);
  return measure_chi2(joint,
                      two_output_kernel(dense::column_sums(joint), spectrum.useful_shift, 0.5,
                                        std::min(radius, spectrum.largest_epsilon)),
                      target);
}

AdversaryMechanism mechanism_behind(const Matrix& joint, const Matrix& target,
                                    const Chi2Spectrum& spectrum, const Matrix& reverse_channel,
                                    double epsilon, double radius) {
  const Vector useful = dense::column_sums(joint);
  const std::array gains = gains_of(reverse_channel);
  // The outputs move by unequal steps, so the range depends on the sign of the singular vector,
  // which the paper leaves open. The opposite sign is taken only where the usual one fails.
  const auto range = [&](double sign) {
    return std::min(reach(useful, spectrum.useful_shift, sign * gains[0]),
                    reach(useful, spectrum.useful_shift, sign * gains[1]));
  };
  const double largest = std::max(range(1), range(-1));
  require_epsilon_at_most(epsilon, largest);
  const double sign = std::min(epsilon, largest) <= range(1) * (1 + 1e-9) ? 1 : -1;

  // Proposition 11 makes U' uniform, which fixes P(U) and so the forward channel.
  const Matrix outputs_joint = dense::rescaled({}, reverse_channel, {0.5, 0.5});
  const Vector outputs = dense::row_sums(outputs_joint);
  const Matrix forward =
      dense::transposed(dense::rescaled({1 / outputs[0], 1 / outputs[1]}, outputs_joint, {}));
  const Chi2Mechanism mechanism =
      measure_chi2(joint,
                   two_output_kernel(useful, spectrum.useful_shift, outputs[0],
                                     sign * gains[0] * std::min(radius, range(sign))),
                   target);
  return {.mechanism = mechanism,
          .inverse_channel = inverse_of_2_by_2(reverse_channel),
          .forward_channel = forward,
          .adversary_divergences =
              chi2_divergences(dense::product(mechanism.secret_joint, dense::transposed(forward))),
          .output_epsilons = {epsilon * std::abs(gains[0]), epsilon * std::abs(gains[1])},
          .approximate_information_nats =
              -gains[0] * gains[1] * approximate_information_nats(spectrum, epsilon),
          .largest_epsilon = largest};
}

}  // namespace chi2

Chi2Mechanism singular_vector_mechanism(const Matrix& joint, double epsilon, const Matrix& target) {
  validate_criterion({.name = "chi2", .epsilon = epsilon});
  const Matrix masses = dense::normalised_joint(joint);
  return chi2::symmetric_mechanism(masses, target, chi2::spectrum_of(masses, target), epsilon,
                                   epsilon);
}

AdversaryMechanism adversary_mechanism(const Matrix& joint, const Matrix& reverse_channel,
                                       double epsilon, const Matrix& target) {
  validate_criterion({.name = "chi2", .epsilon = epsilon});
  chi2::validate_reverse_channel(reverse_channel);
  const Matrix masses = dense::normalised_joint(joint);
  return chi2::mechanism_behind(masses, target, chi2::spectrum_of(masses, target), reverse_channel,
                                epsilon, epsilon);
}

// The allowed posteriors are an interval around the prior. Entropy is concave, so its ends are
// best.
Chi2Mechanism two_value_chi2_optimum(const Matrix& joint, double epsilon, const Matrix& target) {
  validate_criterion({.name = "chi2", .epsilon = epsilon});
  const std::vector<double> useful = dense::column_sums(dense::normalised_joint(joint));
  if (useful.size() != 2 || std::ranges::min(useful) == 0) {
    throw InputError("this optimum needs exactly two useful values, both of positive probability");
  }
  // The root of χ² grows in proportion as a posterior moves from the prior to either value.
  const std::vector<double> raw = chi2_divergences(joint);
  const auto share_of_way = [&](std::size_t y) {
    return raw[y] <= epsilon * epsilon + 1e-28 ? 1 : epsilon / std::sqrt(raw[y]);
  };
  const double down = share_of_way(1) * useful[0];
  const double up = share_of_way(0) * useful[1];
  const double probability = down + up > 0 ? up / (down + up) : 0.5;
  return measure_chi2(joint, chi2::two_output_kernel(useful, {-1, 1}, probability, down), target);
}

}  // namespace leakbound
