#include "model/conflicts.h"

#include <array>
#include <map>

#include "base/message.h"
#include "leakbound/error.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

enum class Demand {
  kAccuracy,
  kAfter,
  kAsValues,
  kCap,
  kGiven,
  kKeep,
  kLearn,
  kMethod,
  kParity,
  /// A confidence from a set of populations, and not from held-out rows.
  kPlainConfidence,
  kPriority,
  kSeparately,
  kSurveyWeight,
  kTarget,
  kWeightedL1
};

struct Conflict {
  Demand first;
  Demand second;
  const char* reason;
  /// Whether even the check cannot judge a mechanism that claims both.
  bool is_unprovable = false;
};

constexpr const char* kOneDistribution = "its search follows one known distribution";
constexpr const char* kOneComparison =
    "a priority compares two parts of one secret, for one reader";
constexpr const char* kMergingBreaksPriority = "merging outputs can break a priority";
constexpr const char* kOwnOutputs = "a learned mechanism releases groups and their scores";
constexpr const char* kOneBound = "the papers' methods meet one bound on one known distribution";

using enum Demand;
constexpr std::array kConflicts{
    Conflict{kTarget, kAccuracy, "a target needs information utility"},
    Conflict{kAsValues, kAccuracy, "accuracy utility already releases real values"},

    Conflict{kPriority, kAccuracy, kMergingBreaksPriority},
    Conflict{kPriority, kAsValues, "drawing values from the groups can break a priority"},
    Conflict{kPriority, kCap, kMergingBreaksPriority},
    Conflict{kPriority, kSurveyWeight, kOneDistribution},
    Conflict{kPriority, kPlainConfidence, kOneDistribution},
    Conflict{kPriority, kGiven, kOneComparison, true},
    Conflict{kPriority, kSeparately, kOneComparison, true},
    Conflict{kPriority, kAfter, kOneComparison, true},

    Conflict{kAfter, kWeightedL1,
             "two releases together have more outputs than the cap that this bound rests on", true},
    Conflict{kAfter, kPlainConfidence,
             "the limits on a population do not cover the outputs of another mechanism", true},
    Conflict{kParity, kPlainConfidence,
             "only held-out rows can test it for a population; learn the mechanism, or choose ldp "
             "or lift, which limit the parity gap too"},

    Conflict{kMethod, kSurveyWeight, kOneBound},
    Conflict{kMethod, kPlainConfidence, kOneBound},
    Conflict{kMethod, kGiven, kOneBound},
    Conflict{kMethod, kSeparately, kOneBound},
    Conflict{kMethod, kAfter, kOneBound},
    Conflict{kMethod, kParity, "no paper has a method for it"},
    Conflict{kMethod, kCap, "the papers cap the outputs only under weighted-l1"},

    Conflict{kAccuracy, kLearn, kOwnOutputs},
    Conflict{kAsValues, kLearn, kOwnOutputs},
    Conflict{kMethod, kLearn, "learning is a method of its own"},
    Conflict{kKeep, kLearn, "the held-out test does not work within kept values", true},
    Conflict{kSurveyWeight, kLearn, "the held-out test counts each row once", true},
    Conflict{kPriority, kLearn, "the held-out test bounds no information", true},
    Conflict{kSeparately, kLearn, "the held-out test is for one secret", true},
    Conflict{kAfter, kLearn, "the held-out test is for one release", true}};

/// Those that are made, each as the user would name it.
using Demands = std::map<Demand, MessagePart>;

void add_demand(Demands& demands, bool is_made, Demand demand, MessagePart name) {
  if (is_made) {
    demands.emplace(demand, std::move(name));
  }
}

/// For a Problem or a MechanismSpec.
template <typename Roles>
Demands demands_of(const Roles& roles, bool is_learned) {
  const CriterionTraits& traits = traits_of(roles.criterion);
  Demands demands;
  add_demand(demands, !roles.after.empty(), kAfter, option("after"));
  add_demand(demands, roles.criterion.max_outputs && !traits.needs_output_cap, kCap,
             option("max-outputs"));
  add_demand(demands, !roles.given.empty(), kGiven, option("given"));
  add_demand(demands, !roles.keep.empty(), kKeep, option("keep"));
  add_demand(demands, is_learned, kLearn, option("learn"));
  add_demand(demands, traits.id == CriterionId::kParity, kParity, option("criterion", "parity"));
  add_demand(demands, roles.confidence && !is_learned, kPlainConfidence, option("confidence"));
  add_demand(demands, !roles.priority.empty(), kPriority, option("priority"));
  add_demand(demands, roles.separately, kSeparately, option("separately"));
  add_demand(demands, roles.survey_weight.has_value(), kSurveyWeight, option("survey-weight"));
  add_demand(demands, traits.needs_output_cap, kWeightedL1, option("criterion", "weighted-l1"));
  return demands;
}

void refuse_any(const Demands& demands, bool only_unprovable) {
  for (const auto& [first, second, reason, is_unprovable] : kConflicts) {
    if (demands.contains(first) && demands.contains(second) &&
        (is_unprovable || !only_unprovable)) {
      throw InputError(message("options-conflict", "{} cannot be combined with {}: {}",
                               demands.at(first), demands.at(second), reason));
    }
  }
}

}  // namespace

void refuse_conflicts(const Problem& problem, Way way) {
  Demands demands = demands_of(problem, way == Way::kLearned);
  add_demand(demands, problem.utility == Utility::kAccuracy, kAccuracy,
             option("utility", "accuracy"));
  add_demand(demands, problem.as_values, kAsValues, option("as-values"));
  add_demand(demands, problem.method != "optimal", kMethod, option("method", problem.method));
  add_demand(demands, !problem.target.empty(), kTarget, option("target"));
  refuse_any(demands, false);
}

void refuse_conflicts(const MechanismSpec& spec) {
  refuse_any(demands_of(spec, spec.learned != nullptr), true);
}

}  // namespace leakbound
