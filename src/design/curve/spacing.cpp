#include "design/curve/spacing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "model/criterion_traits.h"

namespace leakbound {
namespace {

// Through text, so that the number is the very one that its printed digits are read as.
double rounded(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

}  // namespace

Criterion at_epsilon(Criterion criterion, double epsilon) {
  for (std::optional<double>* side : {&criterion.epsilon_lower, &criterion.epsilon_upper}) {
    if (*side && epsilon != criterion.epsilon) {
      *side = **side < criterion.epsilon ? epsilon * (**side / criterion.epsilon) : epsilon;
    }
  }
  criterion.epsilon = epsilon;
  return criterion;
}

double tidied_up(double value) {
  const double above = value * (1 + 1e-9);
  const double nearest = rounded(above, 3);
  const double step = std::pow(10.0, std::floor(std::log10(above)) - 2);
  return nearest >= above ? nearest : rounded(nearest + step, 3);
}

std::vector<double> spaced_epsilons(const Criterion& criterion, double end, std::size_t points) {
  // Utility rises fastest near zero, which is also where a bound is worth having. Near zero "mi" is
  // the square of the other measures.
  const double power = traits_of(criterion).id == CriterionId::kMi ? 2 : 1.5;
  const auto place = [&](std::size_t i) {
    const double share = static_cast<double>(i) / static_cast<double>(points - 1);
    return std::expm1(std::pow(share, power) * std::log1p(end));
  };
  std::vector<double> epsilons{0};
  for (std::size_t i = 1; i + 1 < points; ++i) {
    const double exact = place(i);
    const double leeway = std::min(exact - place(i - 1), place(i + 1) - exact) / 4;
    int digits = 1;
    while (digits < 17 && std::abs(rounded(exact, digits) - exact) > leeway) {
      ++digits;
    }
    epsilons.push_back(rounded(exact, digits));
  }
  epsilons.push_back(end);
  return epsilons;
}

}  // namespace leakbound
