#include "leakbound/problem.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "certify/validate.h"
#include "coding/rules.h"
#include "design/designer.h"
#include "design/population/population.h"
#include "leakbound/error.h"
#include "methods/methods.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "model/rounding.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

void require(bool condition, const std::string& message) {
  if (!condition) {
    throw InputError(message);
  }
}

void validate_utility(const Problem& problem) {
  if (problem.utility != Utility::kAccuracy) {
    require(!problem.keep_distribution, "keeping the distribution needs accuracy utility");
    require(problem.loss.kind == LossKind::kChanged, "a loss needs accuracy utility");
  }
  require(problem.loss.orders.empty() || problem.loss.kind == LossKind::kDistance,
          "an order of values needs the distance loss");
  require(problem.loss.costs.empty() || problem.loss.kind == LossKind::kCosts,
          "a cost table cannot be combined with another loss");
  std::set<std::string> seen;
  for (const std::string& column : problem.target) {
    require(seen.insert(column).second,
            fmt::format("the target column {} is named twice", in_quotes(column)));
    require(!has_column(problem.secret, column),
            fmt::format("the column {} is both secret and target", in_quotes(column)));
  }
}

}  // namespace

void validate_named_criterion(const Criterion& criterion) {
  const std::vector<std::string> names = criterion_names();
  if (std::find(names.begin(), names.end(), criterion.name) == names.end()) {
    const auto nearest = nearest_name(criterion.name, names);
    throw InputError(fmt::format("unknown criterion {}; {}", in_quotes(criterion.name),
                                 nearest ? fmt::format("did you mean {}?", in_quotes(*nearest))
                                         : fmt::format("choose from {}", fmt::join(names, ", "))));
  }
  // The epsilon is checked as the user gave it, before any conversion.
  validate_criterion({.epsilon = criterion.epsilon});
  validate_criterion(canonical(criterion));
}

void validate(const Problem& problem) { validate(problem, Way::kKernel); }

void validate(const Problem& problem, Way way) {
  validate_roles(problem.secret, problem.useful, problem.keep);
  validate_named_criterion(problem.criterion);
  validate_method(problem);
  refuse_conflicts(problem, way);
  validate_utility(problem);
  validate_priority(problem.priority, problem.secret, problem.criterion);
  MechanismSpec roles = roles_of(problem);
  roles.after = earlier_releases(problem.after);
  validate_several_bounds(roles);
  validate_rules(problem.coding, counted_columns(problem));
  validate_population(problem);
}

}  // namespace leakbound
