#include "design/curve/epsilons.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "certify/population.h"
#include "certify/unprotected.h"
#include "leakbound/audit.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"

namespace leakbound {
namespace {

// Through text, so that the number is the very one that its printed digits are read as.
double rounded(double value, int digits) {
  return std::strtod(fmt::format("{:.{}g}", value, digits).c_str(), nullptr);
}

// Where a lift is infinite the curve is capped here, at which a chance may change 148-fold.
constexpr double kLogLiftCap = 5;

MechanismSpec raw_release(const Columns& shown, const Counts& counts, const Problem& problem) {
  MechanismSpec roles = roles_of(problem);
  roles.criterion = canonical(problem.criterion);
  roles.confidence.reset();
  if (traits_of(roles.criterion).needs_output_cap) {
    roles.criterion.max_outputs = 1;  // It becomes the number of outputs.
  }
  return showing(shown, counts, std::move(roles));
}

// The epsilon that allows this much, in the units of `criterion`. May be infinite.
double epsilon_for(const Disclosure& disclosure, const Criterion& criterion) {
  const double leakage = disclosure.leakage.at(canonical(criterion).name);
  if (const CriterionAlias* alias = find_alias(criterion.name)) {
    return alias->from_epsilon(leakage);
  }
  if (leakage == 0 || (!criterion.epsilon_lower && !criterion.epsilon_upper)) {
    return leakage;
  }
  const Criterion unit = at_epsilon(criterion, 1);
  double fall = 0;
  for (const Belief& belief : disclosure.beliefs) {
    fall = std::max(fall, std::log(belief.prior / belief.lowest));
  }
  return std::max(fall / unit.epsilon_lower.value_or(1),
                  disclosure.leakage.at("max-lift") / unit.epsilon_upper.value_or(1));
}

double epsilon_for(const Audit& audit, const Criterion& criterion) {
  double epsilon = std::max(epsilon_for(audit.disclosure, criterion),
                            audit.weighted ? epsilon_for(*audit.weighted, criterion) : 0);
  for (const auto& [column, share] : at_epsilon(criterion, 1).epsilon_of) {
    const double own = epsilon_for(audit.each_secret.at(column), criterion);
    epsilon = std::max(epsilon, own > 0 ? own / share : 0);
  }
  return epsilon;
}

double end_for(const Audit& audit, const Criterion& criterion) {
  const double epsilon = epsilon_for(audit, criterion);
  if (!std::isfinite(epsilon)) {
    return std::max(kLogLiftCap, std::ceil(audit.disclosure.leakage.at("max-lift")));
  }
  return epsilon <= kSmallestExactBound / 2 ? 0 : tidied_up(epsilon);
}

// The epsilon past which `criterion` rules out nothing.
double loosest_epsilon(const Criterion& criterion) {
  const double loosest = traits_of(criterion).loosest_epsilon;
  const CriterionAlias* alias = find_alias(criterion.name);
  return alias != nullptr ? alias->from_epsilon(loosest) : loosest;
}

// Near the least epsilon at which `spec` is certified, given the one that its rows need. Sampling
// error asks for more than the rows do, by an amount that only the check knows.
std::optional<double> passing_epsilon(const Counts& counts, const Problem& problem,
                                      MechanismSpec spec, double of_rows) {
  constexpr int kMostDoublings = 12;
  constexpr int kMostHalvings = 10;
  spec.confidence = problem.confidence;
  const auto state = [&, cap = spec.criterion.max_outputs](double epsilon) {
    spec.criterion = canonical(at_epsilon(problem.criterion, epsilon));
    spec.criterion.max_outputs = cap;
  };
  state(of_rows);
  if (!audit(counts, spec).holds) {
    return std::nullopt;
  }
  if (!problem.confidence) {
    return of_rows;
  }
  const Counts audited = counts.select(audited_columns(spec));
  const auto passes = [&](double epsilon) {
    state(epsilon);
    return !population_excess(audited, spec);
  };
  const double loosest = loosest_epsilon(problem.criterion);
  double refused = of_rows;
  double passed = of_rows;
  for (int doubling = 0; !passes(passed); ++doubling) {
    if (doubling == kMostDoublings || passed >= loosest) {
      return std::nullopt;
    }
    refused = passed;
    passed = std::min(tidied_up(std::max(2 * passed, 0.01)), loosest);
  }
  for (int halving = 0; halving < kMostHalvings && refused < passed; ++halving) {
    const double middle = tidied_up((refused + passed) / 2);
    if (middle >= passed) {
      break;
    }
    (passes(middle) ? passed : refused) = middle;
  }
  return passed;
}

// An empty cell often belongs to a rare value, which costs next to nothing to hide. The curve then
// ends at the first whole number at which all the others pass.
double shortened_cap(const Counts& counts, const Problem& problem, MechanismSpec raw, double cap) {
  constexpr double kNegligibleShare = 1e-3;
  const Counts inputs = counts.select(raw.reads);
  const auto is_negligible = [&](double epsilon) {
    raw.criterion = at_epsilon(problem.criterion, epsilon);
    raw.criterion.max_outputs.reset();
    const std::vector<std::uint32_t> failing = audit(counts, raw).failing_outputs;
    double weight = 0;
    auto row = raw.kernel.begin();
    for (const auto& [cells, count] : inputs) {
      weight += std::ranges::binary_search(failing, (row++)->outputs[0]) ? count.to_double() : 0;
    }
    return weight <= kNegligibleShare * counts.total().to_double();
  };
  while (cap > 1 && is_negligible(cap - 1)) {
    --cap;
  }
  return cap;
}

}  // namespace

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

Reach reach_of(const Counts& counts, const Problem& problem) {
  const Criterion& criterion = problem.criterion;
  const MechanismSpec raw = raw_release(problem.useful, counts, problem);
  const Audit measured = audit(counts, raw);
  Reach reach{.end = end_for(measured, criterion),
              .raw_epsilon = std::nullopt,
              .raw_information_bits = measured.raw_information_bits};
  const std::size_t cap = criterion.max_outputs.value_or(raw.outputs.size());
  if (cap < raw.outputs.size() && reach.end > 0 && traits_of(criterion).needs_output_cap) {
    // Fewer outputs are heavier ones, but none can be further than all of them together.
    const double heavier = static_cast<double>(raw.outputs.size()) / static_cast<double>(cap);
    reach.end = std::min(tidied_up(reach.end * heavier), 1.0);
  } else if (cap >= raw.outputs.size() && std::isfinite(epsilon_for(measured, criterion))) {
    reach.raw_epsilon = passing_epsilon(counts, problem, raw, reach.end);
  }
  if (!std::isfinite(epsilon_for(measured, criterion))) {
    reach.end = problem.confidence ? reach.end : shortened_cap(counts, problem, raw, reach.end);
  } else if (problem.confidence) {
    reach.end = reach.raw_epsilon.value_or(
        std::min(std::max(2 * reach.end, 1.0), loosest_epsilon(criterion)));
  }
  // A mechanism that reads the secret can go on to tell a target what only the secret knows.
  if (problem.access == Access::kObserved &&
      (!problem.target.empty() || (!problem.priority.empty() && !reach.raw_epsilon))) {
    const MechanismSpec all =
        raw_release(union_of({problem.useful, problem.secret}), counts, problem);
    reach.end = std::max(reach.end, end_for(audit(counts, all), criterion));
  }
  return reach;
}

}  // namespace leakbound
