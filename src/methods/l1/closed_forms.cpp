// Pinsker's inequality and its reverse are in nats, so each formula is too until its last step.

#include "methods/l1/closed_forms.h"

#include <algorithm>

#include "leakbound/l1_tradeoff.h"
#include "methods/l1/geometry.h"

namespace leakbound {
namespace l1 {
namespace {

double least_prior(const Source& source) { return *std::ranges::min_element(source.secret_prior); }

// H(Y|S)
double independent_bits(const Source& source) {
  double nats = 0;
  for (std::size_t y = 0; y < source.inputs(); ++y) {
    for (const auto& [s, lift] : source.lifts[y]) {
      nats += source.secret_prior[s] * entropy_term(source.mass[y] * lift);
    }
  }
  return nats / kNatsPerBit;
}

}  // namespace

bool determines_secret(const Source& source) {
  return std::ranges::all_of(source.lifts, [](const Sparse& lifts) { return lifts.size() == 1; });
}

double strong_upper_bits(const Source& source, double epsilon) {
  return independent_bits(source) + implied_mi_bits(source, epsilon);
}

double weighted_upper_bits(const Source& source, double epsilon, std::size_t max_outputs) {
  const double mean = mean_l1_implied_by_weighted_l1(epsilon, max_outputs);
  return independent_bits(source) +
         mean * static_cast<double>(source.secrets()) / least_prior(source) / kNatsPerBit;
}

double implied_mi_bits(const Source& source, double epsilon) {
  check_bound("epsilon", epsilon);
  return epsilon * epsilon / least_prior(source) / kNatsPerBit;
}

double sufficient_l1(const Source& source, double leakage_bits) {
  check_bound("the leakage", leakage_bits);
  return std::sqrt(leakage_bits * kNatsPerBit * least_prior(source));
}

}  // namespace l1

double l1_upper_bound_bits(const Matrix& joint, double epsilon) {
  return l1::strong_upper_bits(l1::checked_source(joint), epsilon);
}

double weighted_l1_upper_bound_bits(const Matrix& joint, double epsilon,
                                    std::optional<std::size_t> max_outputs) {
  const Source source = l1::checked_source(joint);
  return l1::weighted_upper_bits(source, epsilon, max_outputs.value_or(source.inputs()));
}

double mean_l1_implied_by_weighted_l1(double epsilon, std::size_t outputs) {
  l1::check_bound("epsilon", epsilon);
  return epsilon * static_cast<double>(l1::checked_cap(outputs));
}

double weighted_l1_implied_by_mi(double leakage_bits) {
  l1::check_bound("the leakage", leakage_bits);
  return std::sqrt(2 * leakage_bits * kNatsPerBit);
}

double mi_bits_implied_by_l1(const Matrix& joint, double epsilon) {
  return l1::implied_mi_bits(l1::checked_source(joint), epsilon);
}

double l1_sufficient_for_mi(const Matrix& joint, double leakage_bits) {
  return l1::sufficient_l1(l1::checked_source(joint), leakage_bits);
}

}  // namespace leakbound
