// What a reader could wrongly take a bound to promise.

#include <fmt/format.h>

#include <algorithm>

#include "base/message.h"
#include "base/wording.h"
#include "coding/advice.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "present/summary/belief_sentences.h"
#include "present/summary/summary.h"

namespace leakbound {

void describe_limits(Summary& summary, const MechanismSpec& spec, const Audit& audit,
                     std::string_view table) {
  const Criterion& criterion = spec.criterion;
  if (std::min({criterion.epsilon, criterion.epsilon_lower.value_or(criterion.epsilon),
                criterion.epsilon_upper.value_or(criterion.epsilon)}) <= kSmallestExactBound) {
    summary.note("A bound of 1e-9 or less holds to 1e-9, not exactly.");
  }
  if (!traits_of(criterion).bounds_each_output) {
    summary.note(fmt::format(
        "{} weighs each output by how often it occurs, so one output may reveal much more.",
        criterion.name));
  }
  if (has_columns(spec.reads, spec.secret)) {
    summary.note(fmt::format(
        "The mechanism reads the secret. Someone who already knows a person's true {} learns "
        "I(S;U|Y) = {} bits more about it from the released value; the bound does not cover that.",
        listed(spec.useful), figure(audit.extra_leakage_given_useful_bits)));
  }
  if (!spec.keep.empty()) {
    summary.note(fmt::format(
        "The bound is on what the released value adds to {}. What that reveals by itself is "
        "published with it.",
        listed(spec.keep)));
  }
  for (const Message& limit : coded_secret_limits(spec.coding, spec.secret)) {
    summary.note(spell(limit));
  }
  const auto& beliefs = audit.disclosure.beliefs;
  const auto certain = std::ranges::find_if(
      beliefs, [](const Belief& belief) { return belief.highest == 1 && belief.prior < 1; });
  if (certain != beliefs.end()) {
    summary.note(
        fmt::format("SOME RELEASED VALUES GIVE THE SECRET AWAY: one makes {} certain. Criterion "
                    "lift rules that out.",
                    subject_of(*certain)));
  }
  if (spec.confidence) {
    summary.note(
        "The confidence holds only for independently drawn rows, and for people whose values the "
        "design's rows showed. The chances and the leakage above are the table's own.");
  }
  if (audit.holds || audit.within_sampling_noise) {
    const std::string scope =
        spec.confidence
            ? fmt::format("the population that the design's rows were drawn from, at {},",
                          confidence_level(*spec.confidence))
            : fmt::format("{}, not its population,", table);
    summary.note(fmt::format(
        "The bound is for {} and for one released row; with a second release or other columns, "
        "a reader can learn much more.",
        scope));
  }
}

void note_disclosure(Summary& summary, const std::vector<std::string>& files) {
  if (!files.empty()) {
    summary.note(fmt::format(
        "Keep the {} private: {} P(S|y), what each true value says about the secret.",
        fmt::join(files, " and the "), files.size() == 1 ? "it discloses" : "they disclose"));
  }
}

}  // namespace leakbound
