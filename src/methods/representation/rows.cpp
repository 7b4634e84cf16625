#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

#include "methods/core/construction.h"
#include "methods/representation/formulas.h"
#include "methods/representation/optimum.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace representation {
namespace {

// g0 and h0 are two rows among many, so they get a part of the work that a design would.
constexpr double kShareOfEffort = 0.1;

class Rows {
 public:
  Rows(const MethodInput& input, std::vector<PaperBound>& rows)
      : input_(input),
        problem_(input.problem),
        rows_(rows),
        joint_(joint_from(input.counts, problem_, input.numbered)),
        sizes_(representation_formulas(joint_, 0)),
        g0_(perfect_privacy(Access::kHidden)),
        h0_(perfect_privacy(Access::kObserved)) {}

  void add_all() {
    const CriterionId id = traits_of(problem_.criterion).id;
    const bool is_mi = id == CriterionId::kMi;
    const bool is_observed = problem_.access == Access::kObserved;
    const bool has_priority = !problem_.priority.empty();
    add_part(&Rows::add_entropies, true);
    add_part(&Rows::add_zero_leakage, is_observed && problem_.criterion.epsilon == 0);
    add_part(&Rows::add_excess, is_observed && problem_.criterion.epsilon == 0);
    add_part(&Rows::add_tradeoff, is_mi && is_observed && !has_priority);
    add_part(&Rows::add_conditions, is_mi && !has_priority);
    add_part(&Rows::add_lemmas, false);
    add_part(&Rows::add_weighted, id == CriterionId::kWeightedL1 && is_observed);
    add_part(&Rows::add_priority, has_priority);
  }

 private:
  using enum BoundKind;

  // No row bears on a problem with a target, since all are about I(Y;U).
  void add_part(void (Rows::*add_rows)(), bool about_problem) {
    about_problem_ = about_problem && problem_.target.empty();
    (this->*add_rows)();
  }

  [[nodiscard]] InformationRange perfect_privacy(Access access) const {
    if (!is_quick_to_solve(joint_)) {
      return unsolved_optimum(joint_, access);
    }
    Control& outer = input_.control;
    Control control({.effort = outer.effort() * kShareOfEffort,
                     .threads = outer.threads(),
                     .should_stop = [&] { return outer.should_stop(); }});
    return optimum_of(joint_, access, 0, control);
  }

  // Every row is about I(Y;U). A lower bound also needs its mechanism to be one that is allowed.
  [[nodiscard]] bool bounded_above() const { return problem_.target.empty(); }
  [[nodiscard]] bool allows(Access access, std::size_t outputs) const {
    return bounded_above() && !problem_.as_values && !problem_.confidence &&
           !problem_.survey_weight && (access == Access::kHidden || problem_.access == access) &&
           outputs <= problem_.criterion.max_outputs.value_or(outputs);
  }

  // The rows that follow are from this place in the paper, and do not apply if there is a reason.
  void from(std::string place, std::string reason = {}) {
    place_ = std::move(place);
    reason_ = std::move(reason);
  }

  void add(BoundKind kind, std::string name, std::string about, double value,
           bool about_optimum = false, std::string unit = "bits") {
    const bool applies = reason_.empty();
    if (applies && kind == kLower && value < -kOptimalGap) {
      about += fmt::format(" (the formula gives {:.4g})", value);
    }
    rows_.push_back({.name = std::move(name),
                     .paper = "tradeoff",
                     .place = place_,
                     .kind = kind,
                     .about = std::move(about),
                     .unit = std::move(unit),
                     .value = applies ? std::optional(std::max(value, 0.0)) : std::nullopt,
                     .reason = reason_,
                     .about_optimum = applies && about_optimum,
                     .about_problem = about_problem_});
  }

  void add_condition(std::string name, std::string about, bool holds) {
    add(kCondition, std::move(name), std::move(about), holds ? 1 : 0, false, "");
  }

  void add_outputs(const std::string& method, std::size_t outputs) {
    add(kUpper, method + "-outputs", "the outputs of " + method, static_cast<double>(outputs),
        false, "outputs");
  }

  void add_range(const std::string& name, const std::string& about, const std::string& place,
                 const InformationRange& range, bool lower_applies, bool upper_applies) {
    from(place, range.is_exact() ? "" : "only its lower and upper bounds are proven");
    add(kQuantity, name, about, range.lower_bits);
    from(place);
    add(kLower, name + "-lower", name + ", from the best mechanism found", range.lower_bits,
        lower_applies);
    add(kUpper, name + "-upper", name + ", from the best proof found", range.upper_bits,
        upper_applies);
  }

  // Why the lemmas do not cover this problem's bound, taken as `leakage_bits` under `criterion`.
  [[nodiscard]] std::string outside(CriterionId criterion, double leakage_bits) const {
    if (traits_of(problem_.criterion).id != criterion) {
      return "needs criterion " + std::string(traits_of(criterion).name);
    }
    return is_in_range(joint_, leakage_bits) ? "" : "epsilon is so large that Y itself meets it";
  }

  void add_entropies() {
    const Entropies& e = joint_.entropies;
    from("(13)");
    add(kQuantity, "secret-entropy", "H(S)", e.secret_bits);
    add(kQuantity, "useful-entropy", "H(Y)", e.useful_bits);
    add(kQuantity, "mutual-information", "I(S;Y)", e.mutual_bits);
    add(kQuantity, "secret-given-useful", "H(S|Y)", e.secret_given_useful_bits);
  }

  void add_zero_leakage() {
    // What leaks nothing meets any criterion, and hidden access never beats observed.
    const bool below = allows(Access::kObserved, sizes_.frl_outputs);
    const bool above = bounded_above() && problem_.criterion.epsilon == 0;
    add_range("g0", "the most kept at zero leakage with hidden access", "Remark 3", g0_,
              allows(Access::kHidden, joint_.useful_values),
              above && problem_.access == Access::kHidden);
    add_range("h0", "the most kept at zero leakage with observed access", "Remark 4", h0_, below,
              above);
    const ZeroLeakageBounds bounds = zero_leakage_formulas(joint_);
    from("Theorem 4");
    add(kLower, "h0-l1", "h0, by frl: H(Y) - H(S)", bounds.l1_bits, below);
    add(kLower, "h0-l2", "h0, by sfrl", bounds.l2_bits, below);
    add(kUpper, "h0-u1", "h0: H(Y|S)", bounds.u1_bits, above);
    add(kUpper, "h0-u2", "h0, and equal to it when Y has two values", bounds.u2_bits, above);
    const auto bracket = bracket_formula(joint_.entropies, excess_from(joint_, h0_).lower_bits);
    from("Lemma 9", bracket ? "" : "the excess is not shown to reach log2(I(S;Y) + 1) - 1");
    const InformationRange ends = bracket.value_or(InformationRange{});
    add(kLower, "h0-bracket-lower", "h0, within five bits", ends.lower_bits, below);
    add(kUpper, "h0-bracket-upper", "h0, within five bits", ends.upper_bits, above);
  }

  void add_excess() {
    const InformationRange excess = excess_from(joint_, h0_);
    from("IV-A", excess.is_exact() ? ""
                                   : fmt::format("only proven to lie between {:.6g} and {:.6g}",
                                                 excess.lower_bits, excess.upper_bits));
    add(kQuantity, "excess", "the excess functional information, H(Y|S) - h0", excess.upper_bits);
    from("Lemma 7");
    add(kLower, "excess-lower", "the excess functional information",
        zero_leakage_formulas(joint_).least_excess_bits);
    from("Lemma 2");
    add(kUpper, "sfrl-excess", "I(S;U|Y) of sfrl", sizes_.sfrl_excess_bits);
    from("Remark 7");
    add(kUpper, "excess-upper", "the excess functional information", sizes_.refined_excess_bits);
  }

  void add_tradeoff() {
    const double epsilon = problem_.criterion.epsilon;
    const TradeoffBounds bounds = tradeoff_formulas(joint_.entropies, epsilon, g0_.lower_bits);
    const bool plain = problem_.priority.empty();
    from("Theorem 2", outside(CriterionId::kMi, epsilon));
    add(kLower, "mi-l1", "the optimum with observed access, by efrl", bounds.l1_bits,
        plain && allows(Access::kObserved, 0));
    add(kLower, "mi-l2", "the optimum with observed access, by esfrl", bounds.l2_bits,
        plain && allows(Access::kObserved, 0));
    add(kLower, "mi-l3", "the optimum, by sharing the rows between g0 and Y", bounds.l3_bits,
        plain && allows(Access::kHidden, 0));
    from("Lemma 5", outside(CriterionId::kMi, 0));
    add(kUpper, "mi-upper", "the optimum: H(Y|S) + epsilon", bounds.upper_bits, bounded_above());
    from("Theorem 1", outside(CriterionId::kMi, epsilon));
    add_condition("may-exceed-epsilon", "necessary for observed access to keep more than epsilon",
                  bounds.may_exceed_epsilon);
    add_condition("must-exceed-epsilon", "sufficient for observed access to keep more than epsilon",
                  bounds.must_exceed_epsilon);
  }

  void add_conditions() {
    const CommonInformation common = common_part(joint_);
    from("Proposition 6");
    add(kQuantity, "common-information", "the Gács-Körner common information of S and Y",
        common.bits);
    from("Corollary 6");
    add_condition("common-equals-mutual", "sufficient for either access to reach H(Y|S) + epsilon",
                  common.equals_mutual);
    from("Theorem 2");
    add_condition("secret-is-function", "S is a function of Y, which is when L1 is tight",
                  common.secret_is_function);
  }

  void add_lemmas() {
    const CriterionId id = traits_of(problem_.criterion).id;
    const bool is_weighted = id == CriterionId::kWeightedL1;
    const double epsilon = problem_.criterion.epsilon;
    const double leakage = is_weighted ? weighted_leakage_bits(epsilon) : epsilon;
    std::string reason = is_weighted || id == CriterionId::kMi
                             ? outside(id, leakage)
                             : "needs criterion mi or weighted-l1";
    if (!problem_.priority.empty()) {
      reason = "needs a secret without a priority";
    }
    const RepresentationBounds bounds =
        representation_formulas(joint_, reason.empty() ? leakage : 0);
    from("Lemma 1");
    add_outputs("frl", bounds.frl_outputs);
    from("Lemma 2");
    add_outputs("sfrl", bounds.sfrl_outputs);
    from("Lemma 15");
    add(kUpper, "frl-entropy", "H(U) of frl", sizes_.most_entropy_bits);
    from("Lemmas 3 and 10", reason);
    add(kQuantity, "published-share", "the share of rows whose secret efrl and esfrl publish",
        share_for(leakage, joint_.entropies.secret_bits), false, "");
    add_outputs("efrl", bounds.efrl_outputs);
    from("Lemmas 4 and 11", reason);
    add_outputs("esfrl", bounds.esfrl_outputs);
    add(kUpper, "esfrl-excess", "I(S;U|Y) of esfrl", bounds.esfrl_excess_bits);
    from("Lemma 15", reason);
    add(kUpper, "efrl-entropy", "H(U) of efrl", bounds.most_entropy_bits);
    from("Lemma 16", reason);
    add(kLower, "greatest-entropy", "the greatest H(U) that Lemma 3 admits",
        bounds.least_entropy_bits);
  }

  void add_weighted() {
    const WeightedLowerBounds bounds = weighted_formulas(joint_, problem_.criterion.epsilon);
    const auto about = [](std::size_t outputs) {
      return fmt::format("the optimum with observed access and a cap of {} outputs", outputs);
    };
    from("Proposition 7", outside(CriterionId::kWeightedL1, bounds.leakage_bits));
    add(kLower, "weighted-efrl-lower", about(bounds.l1_outputs), bounds.l1_bits,
        allows(Access::kObserved, bounds.l1_outputs));
    add(kLower, "weighted-esfrl-lower", about(bounds.l2_outputs), bounds.l2_bits,
        allows(Access::kObserved, bounds.l2_outputs));
  }

  void add_priority() {
    const PriorityBounds bounds = priority_formulas(joint_, other_part(problem_, input_.numbered),
                                                    problem_.criterion.epsilon);
    const std::string about = "the optimum with a priority and observed access";
    const bool below = allows(Access::kObserved, 0);
    from("Theorem 8",
         problem_.priority.empty() ? "needs a priority" : outside(CriterionId::kMi, 0));
    add(kLower, "priority-l1", about + ", by efrl", bounds.l1_bits, below);
    add(kLower, "priority-l2", about + ", by esfrl", bounds.l2_bits, below);
    add(kLower, "priority-l3", about + ", by esfrl", bounds.l3_bits, below);
    add(kUpper, "priority-upper", "the optimum with a priority", bounds.upper_bits,
        bounded_above());
  }

  const MethodInput& input_;
  const Problem& problem_;
  std::vector<PaperBound>& rows_;
  Joint joint_;
  RepresentationBounds sizes_;
  InformationRange g0_;
  InformationRange h0_;
  std::string place_;
  std::string reason_;
  bool about_problem_ = false;
};

}  // namespace
}  // namespace representation

void add_information_bounds(const MethodInput& input, std::vector<PaperBound>& rows) {
  representation::Rows(input, rows).add_all();
}

}  // namespace leakbound
