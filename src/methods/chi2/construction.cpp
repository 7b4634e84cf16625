#include "methods/core/construction.h"

#include <algorithm>

#include "methods/chi2/mechanisms.h"
#include "methods/chi2/spectrum.h"
#include "model/criterion_traits.h"
#include "model/dense.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

// Larger matrices would swamp the JSON; chi2_spectrum() gives any.
constexpr std::size_t kMostCellsReported = 4096;

double aimed_radius(double epsilon) {
  return std::sqrt(region_of({.name = "chi2", .epsilon = epsilon}, kDesignMargin).level);
}

// Exact for two values; otherwise Proposition 5, through I <= ln(1 + χ²-information).
double most_nats(const chi2::SquareSource& source, double epsilon) {
  return source.joint.size() == 2
             ? two_value_chi2_optimum(source.joint, epsilon, source.target).information_nats
             : std::log1p(std::pow(epsilon * source.spectrum.sigma, 2));
}

Construction construction_of(const MethodInput& input, const Chi2Spectrum& spectrum,
                             const Chi2Mechanism& mechanism, double approximate_nats,
                             double largest_epsilon) {
  Construction built;
  for (const auto& output : dense::rescaled({}, mechanism.kernel, input.numbered.source.mass)) {
    built.mixture.push_back(to_sparse(output));
  }
  built.details = {{"sigma", spectrum.sigma},
                   {"singular_values", Matrix{spectrum.singular_values}},
                   {"direction", Matrix{spectrum.direction}},
                   {"approximate_information_bits", approximate_nats / kNatsPerBit},
                   {"largest_epsilon", largest_epsilon},
                   {"leakage_series_epsilon", spectrum.leakage_series_epsilon},
                   {"utility_series_epsilon", spectrum.utility_series_epsilon}};
  if (spectrum.w.size() * spectrum.w[0].size() <= kMostCellsReported) {
    built.details.emplace("w", spectrum.w);
  }
  built.notes.push_back(
      with_code("singular-value",
                fmt::format("The singular value is {:.5g}, so the paper's approximation is {:.4g} "
                            "bits, beside the exact "
                            "{:.4g}. The construction exists up to an epsilon of about {:.4g}.",
                            spectrum.sigma, approximate_nats / kNatsPerBit,
                            mechanism.information_nats / kNatsPerBit, largest_epsilon)));
  return built;
}

Construction plain(const MethodInput& input, const chi2::SquareSource& source) {
  const double epsilon = input.problem.criterion.epsilon;
  const Chi2Spectrum& spectrum = source.spectrum;
  return construction_of(input, spectrum,
                         chi2::symmetric_mechanism(source.joint, source.target, spectrum, epsilon,
                                                   aimed_radius(epsilon)),
                         approximate_information_nats(spectrum, epsilon), spectrum.largest_epsilon);
}

Construction behind_channel(const MethodInput& input, const chi2::SquareSource& source) {
  const double epsilon = input.problem.criterion.epsilon;
  const auto [first, second] = chi2::gains_of(input.problem.reverse_channel);
  const double gain = std::max(std::abs(first), std::abs(second));
  AdversaryMechanism found = chi2::mechanism_behind(
      source.joint, source.target, source.spectrum, input.problem.reverse_channel, epsilon,
      std::min(aimed_radius(epsilon), aimed_radius(gain * epsilon) / gain));
  Construction built = construction_of(input, source.spectrum, found.mechanism,
                                       found.approximate_information_nats, found.largest_epsilon);
  built.criterion = {.name = "chi2", .epsilon = gain * epsilon};
  // At the end of the range an output loses a value, which can change the order of the groups.
  Matrix& forward = found.forward_channel;
  if (std::ranges::lexicographical_compare(built.mixture[1], built.mixture[0], {}, &Entry::index,
                                           &Entry::index)) {
    std::ranges::reverse(forward[0]);
    std::ranges::reverse(forward[1]);
  }
  built.details.emplace("forward_channel", forward);
  built.details.emplace("adversary_epsilon", epsilon);
  built.details.emplace("released_epsilon", gain * epsilon);
  built.notes.push_back(with_code(
      "forward-channel",
      fmt::format(
          "The design implies the forward channel P(U'|U) = [{:.6g} {:.6g}; {:.6g} {:.6g}], with a "
          "column for each group. An adversary who sees only U', through that channel, is held to "
          "chi2 at most {}.",
          forward[0][0], forward[0][1], forward[1][0], forward[1][1], epsilon)));
  if (gain * epsilon > epsilon) {
    built.warnings.push_back(
        with_code("reverse-channel-bound",
                  fmt::format("What is released is U, not U', and its certified bound is chi2 at "
                              "most {:.6g}, not {}. "
                              "The smaller bound holds only for someone who never sees U.",
                              gain * epsilon, epsilon)));
  }
  return built;
}

}  // namespace

Construction singular_vector_method(const MethodInput& input) {
  const Problem& problem = input.problem;
  if (traits_of(problem.criterion).id != CriterionId::kChi2) {
    refuse_method(input, "criterion chi2, not " + problem.criterion.name);
  }
  if (input.numbered.observed()) {
    refuse_method(input, "hidden access, since it reads the useful columns alone");
  }
  try {
    const chi2::SquareSource source(input.numbered.source);
    Construction built =
        problem.reverse_channel.empty() ? plain(input, source) : behind_channel(input, source);
    built.most_bits =
        most_nats(source, built.criterion.value_or(problem.criterion).epsilon) / kNatsPerBit;
    return built;
  } catch (const Unmet& unmet) {
    refuse_method(input, unmet.assumption());
  }
}

}  // namespace leakbound
