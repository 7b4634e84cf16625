#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <string_view>

#include "base/message.h"
#include "methods/chi2/measures.h"
#include "methods/chi2/mechanisms.h"
#include "methods/chi2/spectrum.h"
#include "methods/core/construction.h"
#include "model/criterion_traits.h"
#include "model/dense.h"

namespace leakbound {
namespace {

/// The paper's results for one problem. Each throws Unmet where it does not apply.
class Results {
 public:
  Results(const Problem& problem, const Source& source)
      : problem_(problem), source_(source), components_(chi2::components_of(source)) {
    try {
      square_.emplace(source);
    } catch (const Unmet& unmet) {
      unmet_ = spell(unmet.assumption());
    }
  }

  [[nodiscard]] double chi2_information() const {
    return std::accumulate(components_.begin(), components_.end(), 0.0);
  }

  [[nodiscard]] const std::vector<double>& components() const {
    if (components_.empty()) {
      throw Unmet("at least two secret and two useful values");
    }
    return components_;
  }

  [[nodiscard]] double epsilon() const {
    if (traits_of(problem_.criterion).id != CriterionId::kChi2) {
      throw Unmet("criterion chi2, not " + problem_.criterion.name);
    }
    return problem_.criterion.epsilon;
  }

  [[nodiscard]] const Chi2Spectrum& spectrum() const { return square().spectrum; }

  [[nodiscard]] Chi2Mechanism mechanism() const {
    const double radius = epsilon();
    return chi2::symmetric_mechanism(square().joint, square().target, spectrum(), radius, radius);
  }

  [[nodiscard]] double approximate_nats() const {
    // Beyond the mechanism's range the series describes nothing.
    static_cast<void>(mechanism());
    return approximate_information_nats(spectrum(), epsilon());
  }

  [[nodiscard]] double information_bound() const {
    return chi2::information_bound(components_, source_.inputs(), epsilon());
  }

  // By Jensen's inequality, I <= ln(1 + χ²-information). No target is told more than Y is.
  [[nodiscard]] double upper_nats() const {
    const double about_useful = information_bound();
    return std::log1p(square_ ? std::min(about_useful, std::pow(epsilon() * spectrum().sigma, 2))
                              : about_useful);
  }

  [[nodiscard]] double two_value_optimum_nats() const {
    const double radius = epsilon();
    require_two(source_.inputs(), "useful");
    return two_value_chi2_optimum(dense::joint_of(source_), radius,
                                  chi2::target_channel_of(source_))
        .information_nats;
  }

  // The sign of the singular vector only names the outputs, so the better naming counts.
  [[nodiscard]] double least_error() const {
    const Chi2Mechanism found = mechanism();
    require_two(found.target_joint.size(), source_.has_target() ? "target" : "useful");
    const double error = error_probability(found.target_joint);
    return std::min(error, 1 - error);
  }

  [[nodiscard]] double least_mmse() const {
    const Chi2Mechanism found = mechanism();
    require_two(source_.secrets(), "secret");
    return std::ranges::min(conditional_mmse(found.secret_joint));
  }

  [[nodiscard]] AdversaryMechanism adversary() const {
    if (problem_.reverse_channel.empty()) {
      throw Unmet("a reverse channel");
    }
    const double radius = epsilon();
    return chi2::mechanism_behind(square().joint, square().target, spectrum(),
                                  problem_.reverse_channel, radius, radius);
  }

 private:
  static void require_two(std::size_t values, const std::string& role) {
    if (values != 2) {
      throw Unmet("two " + role + " values, not " + std::to_string(values));
    }
  }

  [[nodiscard]] const chi2::SquareSource& square() const {
    if (!square_) {
      throw Unmet(unmet_);
    }
    return *square_;
  }

  const Problem& problem_;
  const Source& source_;
  std::vector<double> components_;
  std::optional<chi2::SquareSource> square_;
  std::string unmet_;
};

enum class Subject {
  kOptimum,    ///< The utility that the design maximises.
  kAdversary,  ///< The problem with a reverse channel.
  kExample,    ///< A measure of Example 2, which only a source of that shape has.
  kOther,
};

struct Row {
  const char* name;
  const char* place;
  BoundKind kind;
  Subject subject;
  const char* about;
  /// For "bits", `value` gives nats.
  std::string_view unit;
  double (*value)(const Results&);
};

using enum BoundKind;
using enum Subject;

constexpr std::array kRows{
    Row{"chi2-information", "Section II", kQuantity, kOther, "chi2-information of S and Y", "",
        [](const Results& r) { return r.chi2_information(); }},
    Row{"largest-inertia-component", "Proposition 5", kQuantity, kOther,
        "the squared maximal correlation of S and Y", "",
        [](const Results& r) { return r.components().front(); }},
    Row{"least-inertia-component", "Proposition 5", kQuantity, kOther,
        "the least principal inertia component of S and Y", "",
        [](const Results& r) { return r.components().back(); }},
    Row{"chi2-sigma", "Theorems 1 and 2", kQuantity, kOther, "the best singular value of W", "",
        [](const Results& r) { return r.spectrum().sigma; }},
    Row{"singular-vector-range", "(19) and (20)", kQuantity, kOther,
        "the largest epsilon at which the mechanism exists", "epsilon",
        [](const Results& r) { return r.spectrum().largest_epsilon; }},
    Row{"chi2-leakage-series-range", "Proposition 2", kQuantity, kOther,
        "below this, the series for I(S;U) converges", "epsilon",
        [](const Results& r) { return r.spectrum().leakage_series_epsilon; }},
    Row{"chi2-utility-series-range", "Proposition 3", kQuantity, kOther,
        "below this, the series for I(Y;U) converges", "epsilon",
        [](const Results& r) { return r.spectrum().utility_series_epsilon; }},
    Row{"singular-vector-lower", "Corollaries 2 and 6", kLower, kOptimum,
        "kept by the binary mechanism", "bits",
        [](const Results& r) { return r.mechanism().information_nats; }},
    Row{"chi2-approximation", "Corollaries 2 and 6", kApproximation, kOptimum,
        "the optimum, to second order in epsilon", "bits",
        [](const Results& r) { return r.approximate_nats(); }},
    Row{"chi2-two-value-optimum", "Example 1", kUpper, kOptimum,
        "the exact optimum for two useful values", "bits",
        [](const Results& r) { return r.two_value_optimum_nats(); }},
    Row{"chi2-information-upper", "Proposition 5", kUpper, kOther,
        "chi2-information of Y and U, with hidden access", "",
        [](const Results& r) { return r.information_bound(); }},
    Row{"chi2-upper", "from Proposition 5", kUpper, kOptimum, "the optimum with hidden access",
        "bits", [](const Results& r) { return r.upper_nats(); }},
    Row{"chi2-leakage-upper", "Remark 2", kUpper, kOther, "I(S;U) under the bound", "bits",
        [](const Results& r) { return std::pow(r.epsilon(), 2); }},
    Row{"chi2-leakage-approximation", "Proposition 2", kApproximation, kOther,
        "I(S;U) on the bound, to second order", "bits",
        [](const Results& r) { return std::pow(r.epsilon(), 2) / 2; }},
    Row{"singular-vector-error", "Example 2", kQuantity, kExample,
        "the chance that the binary output is wrong", "",
        [](const Results& r) { return r.least_error(); }},
    Row{"singular-vector-mmse", "Example 2", kQuantity, kExample,
        "the MMSE of S after the more telling output", "",
        [](const Results& r) { return r.least_mmse(); }},
    Row{"adversary-information", "Corollary 4", kQuantity, kAdversary,
        "kept when only the adversary's U' is bounded", "bits",
        [](const Results& r) { return r.adversary().mechanism.information_nats; }},
    Row{"adversary-approximation", "Corollary 4", kApproximation, kAdversary,
        "the same, to second order", "bits",
        [](const Results& r) { return r.adversary().approximate_information_nats; }},
    Row{"adversary-released-epsilon", "Proposition 9", kQuantity, kAdversary,
        "the bound that U itself then meets", "epsilon",
        [](const Results& r) { return std::ranges::max(r.adversary().output_epsilons); }},
};

bool bears_on(const Problem& problem, Subject subject, bool has_value) {
  if (traits_of(problem.criterion).id != CriterionId::kChi2 || problem.access != Access::kHidden) {
    return false;
  }
  return subject == kAdversary ? !problem.reverse_channel.empty()
                               : subject != kExample || has_value;
}

}  // namespace

void add_chi2_bounds(const MethodInput& input, std::vector<PaperBound>& rows) {
  Problem hidden = input.problem;
  hidden.access = Access::kHidden;
  const NumberedCounts renumbered =
      input.numbered.observed() ? number_counts(input.counts, hidden) : NumberedCounts{};
  const Results results(hidden,
                        input.numbered.observed() ? renumbered.source : input.numbered.source);
  for (const Row& row : kRows) {
    PaperBound& bound = rows.emplace_back(PaperBound{row.name, "chi2-disclosure", row.place,
                                                     row.kind, row.about, std::string(row.unit)});
    try {
      bound.value = row.value(results) / (row.unit == "bits" ? kNatsPerBit : 1);
      // Reading the secret can only raise the optimum.
      bound.about_optimum =
          row.subject == kOptimum && (row.kind == kLower || !input.numbered.observed());
    } catch (const Unmet& unmet) {
      bound.reason = "needs " + spell(unmet.assumption());
    }
    bound.about_problem = bears_on(input.problem, row.subject, bound.value.has_value());
  }
}

}  // namespace leakbound
