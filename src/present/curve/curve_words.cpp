#include "present/curve/curve_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/wording.h"
#include "model/criterion_traits.h"
#include "present/curve/curve_tables.h"
#include "present/summary/belief_sentences.h"

namespace leakbound {
namespace {

std::string describe_scale(const Curve& curve) {
  const Criterion& criterion = curve.problem.criterion;
  std::string text = criterion.name + " at most epsilon" + unit_suffix(criterion.name);
  if (criterion.alpha) {
    text += fmt::format(", at alpha {}", *criterion.alpha);
  } else if (criterion.max_outputs) {
    text += ", with at most " + counted(*criterion.max_outputs, "output");
  } else if (criterion.epsilon_lower != criterion.epsilon_upper) {
    text += fmt::format(", downwards and upwards in the ratio {} to {}",
                        criterion.epsilon_lower.value_or(criterion.epsilon),
                        criterion.epsilon_upper.value_or(criterion.epsilon));
  }
  return text + (curve.raw_epsilon ? fmt::format("; the true values pass at {}", *curve.raw_epsilon)
                                   : "; no epsilon was found at which the true values pass");
}

}  // namespace

void describe_problem(Summary& summary, const Curve& curve) {
  const Problem& problem = curve.problem;
  summary.add("Secret", listed(problem.secret));
  summary.add(
      "Useful",
      fmt::format("{} ({} bits{}{})", listed(problem.useful), figure(curve.raw_information_bits),
                  problem.target.empty() ? "" : " about " + listed(problem.target),
                  problem.keep.empty() ? "" : ", with the kept columns"));
  if (!problem.keep.empty()) {
    summary.add("Beside", listed(problem.keep));
  }
  if (problem.method != "optimal") {
    summary.add("Method", problem.method);
  }
  summary.add("Bound", describe_scale(curve));
  const auto followed = followed_belief(curve);
  if (const auto& last = curve.points.back().result; followed && last) {
    const Belief& belief = last->disclosure.beliefs.at(*followed);
    summary.add("Chance", fmt::format("of {}, which is {} until a released value is seen",
                                      subject_of(belief), percent(belief.prior)));
  }
}

}  // namespace leakbound
