#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "base/wording.h"
#include "methods/core/construction.h"
#include "methods/representation/formulas.h"
#include "methods/representation/functions.h"
#include "methods/representation/outputs.h"
#include "model/columns.h"
#include "model/criterion_traits.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace representation {
namespace {

std::string share_of_rows(double share) {
  return share < 1 ? fmt::format("{:.3g}% of the rows", 100 * share) : "every row";
}

class Builder {
 public:
  explicit Builder(const MethodInput& input)
      : input_(input),
        problem_(input.problem),
        is_extended_(problem_.method.starts_with('e')),
        is_poisson_(problem_.method == "poisson"),
        is_strong_(is_poisson_ || problem_.method.ends_with("sfrl")),
        is_weighted_(traits_of(problem_.criterion).id == CriterionId::kWeightedL1) {
    check_assumptions();
    joint_ = joint_from(input.counts, problem_, input.numbered);
  }

  Construction build() && {
    if (problem_.criterion.epsilon == 0) {
      built_.most_bits = zero_leakage_formulas(joint_).u2_bits;
    }
    const Representation chosen = representation();
    built_.mixture = mixture_of(joint_, chosen);
    describe(chosen);
    if (is_weighted_) {
      record_cap();
    }
    return std::move(built_);
  }

 private:
  void check_assumptions() const {
    if (problem_.access != Access::kObserved) {
      throw Unmet(compose("{}, since it reads each row's secret", option("access", "observed")));
    }
    if (!problem_.target.empty()) {
      throw Unmet("the useful columns themselves as what to keep, not a target");
    }
    if (is_extended_ && traits_of(problem_.criterion).id != CriterionId::kMi && !is_weighted_) {
      throw Unmet(
          compose("{} or weighted-l1, since it publishes some rows' secret outright (method {} "
                  "meets any criterion)",
                  option("criterion", "mi"), problem_.method.substr(1)));
    }
    if (is_extended_ && problem_.as_values) {
      throw Unmet("groups as its outputs, not values drawn from them");
    }
  }

  // The I(S;U) that the bound allows.
  [[nodiscard]] double budget_bits() const {
    const double epsilon = problem_.criterion.epsilon;
    return is_weighted_ ? weighted_leakage_bits(epsilon) : epsilon;
  }

  // Pinsker's inequality has room to spare, so only "mi" needs a margin for rounding.
  [[nodiscard]] double aimed_bits() const {
    return is_weighted_ ? budget_bits() : regions_of(problem_.criterion).aimed.level / kNatsPerBit;
  }

  Representation representation() {
    // Y itself need not keep a priority.
    if (is_extended_ && problem_.priority.empty() &&
        (!is_in_range(joint_, budget_bits()) || is_independent(joint_))) {
      return {.functions = {}, .weights = {}, .useful_share = 1};
    }
    if (is_poisson_) {
      return poisson();
    }
    Representation result = is_strong_ ? strong_base() : by_intervals(joint_.rows);
    if (is_extended_) {
      result.shown =
          problem_.priority.empty() ? whole_secret(joint_) : other_part(problem_, input_.numbered);
      result.secret_share = priority_formulas(joint_, result.shown, aimed_bits()).alpha;
    }
    return result;
  }

  Representation strong_base() {
    auto [base, h0] = strongest(joint_, input_.control);
    if (problem_.criterion.epsilon == 0) {
      built_.most_bits = h0.upper_bits;
    }
    built_.details["h0_lower_bits"] = h0.lower_bits;
    built_.details["h0_upper_bits"] = h0.upper_bits;
    built_.notes.push_back(with_code(
        "leak-free-part",
        h0.is_exact()
            ? fmt::format("The part that leaks nothing keeps {:.4f} bits, which is the most that "
                          "such a mechanism can (h0).",
                          h0.lower_bits)
            : fmt::format("The part that leaks nothing keeps {:.4f} bits. The most that such a "
                          "mechanism can keep (h0) is not above {:.4f}.",
                          h0.lower_bits, h0.upper_bits)));
    return std::move(base);
  }

  Representation poisson() {
    PoissonRepresentation found = by_poisson_races(joint_, input_.control);
    built_.details["races"] = static_cast<double>(found.races);
    built_.details["race_estimate_bits"] = found.race_estimate_bits;
    built_.notes.push_back(with_code(
        "poisson-races",
        fmt::format("The outputs were sought in {}, and weighted so that they leak nothing. Under "
                    "its own law a race would keep about {:.2f} bits, which is an estimate.",
                    counted(found.races, "Poisson race"), found.race_estimate_bits)));
    if (found.unraced_share > 0) {
      built_.notes.push_back(message(
          "races-unfinished",
          "The races stopped with {} of the weight left, and a greedy peeling stood in for them. "
          "More {} lets them go further.",
          fmt::format("{:.3g}%", 100 * found.unraced_share), option("effort")));
    }
    return std::move(found.representation);
  }

  void describe(const Representation& chosen) {
    const Entropies& e = joint_.entropies;
    if (is_extended_) {
      built_.details["published_share"] = chosen.secret_share;
    }
    if (chosen.useful_share > 0) {
      built_.notes.push_back(with_code(
          "extension-gain",
          fmt::format("The bound allows {:.4g} bits about the secret, and the useful columns hold "
                      "only {:.4g}, so method {} releases them as they are.",
                      budget_bits(), e.mutual_bits, problem_.method)));
      return;
    }
    const RepresentationMeasures measures = measures_of(joint_, chosen);
    const RepresentationBounds promised =
        representation_formulas(joint_, chosen.secret_share * e.secret_bits);
    const std::size_t plain = is_strong_ ? promised.sfrl_outputs : promised.frl_outputs;
    const std::size_t extended = is_strong_ ? promised.esfrl_outputs : promised.efrl_outputs;
    built_.details["outputs_bound"] = static_cast<double>(is_extended_ ? extended : plain);
    built_.details["excess_bits"] = measures.excess_bits;
    built_.details["output_entropy_bits"] = output_entropy_bits();
    built_.details["output_entropy_bound_bits"] = promised.most_entropy_bits;
    if (is_strong_) {
      // Showing only a part of the secret adds no more to I(S;U|Y) than showing all of it.
      built_.details["excess_bound_bits"] = promised.esfrl_excess_bits;
      built_.notes.push_back(with_code(
          "strong-lemma-limit",
          fmt::format("I(S;U|Y) is {:.4f} bits, within the {:.4f} that the strong lemma allows.",
                      measures.excess_bits, promised.esfrl_excess_bits)));
    }
    if (chosen.secret_share > 0) {
      warn_of_publishing(chosen.secret_share);
    } else if (problem_.criterion.epsilon > 0) {
      built_.notes.push_back(message("bound-unused",
                                     "Method {} leaks nothing{}, so it leaves the bound unused.",
                                     problem_.method, is_extended_ ? " here" : ""));
    }
  }

  [[nodiscard]] double output_entropy_bits() const {
    std::vector<double> chances(built_.mixture.size());
    std::ranges::transform(built_.mixture, chances.begin(), sum);
    return entropy_bits(chances);
  }

  void warn_of_publishing(double share) {
    std::vector<std::string> names;
    for (const std::string& column : problem_.secret) {
      if (!has_column(problem_.priority, column)) {
        names.push_back(in_quotes(column));
      }
    }
    built_.warnings.push_back(
        message("secret-published",
                "Method {} PUBLISHES THE SECRET OUTRIGHT for {}: the group of such a row gives its "
                "{} with certainty. The bound limits only {}, and does not protect those people. "
                "Use {} to protect every row.",
                problem_.method, share_of_rows(share), fmt::to_string(fmt::join(names, " and ")),
                is_weighted_ ? "each group's leakage times its share" : "the average over all rows",
                option("criterion", "lift")));
  }

  void record_cap() {
    const std::size_t cap = problem_.criterion.max_outputs.value_or(joint_.useful_values);
    const std::size_t outputs = problem_.as_values ? joint_.useful_values : built_.mixture.size();
    if (outputs <= cap) {
      return;
    }
    // The paper's forms ignore the default cap. Any other is one that the user chose.
    if (cap != joint_.useful_values) {
      throw Unmet(
          fmt::format("{} outputs on this table, which is above the cap of {}", outputs, cap));
    }
    built_.criterion = problem_.criterion;
    built_.criterion->max_outputs = outputs;
    built_.warnings.push_back(
        message("cap-raised",
                "Method {} needs {} outputs, so the mechanism records that cap in place of {}. A "
                "larger cap makes weighted-l1 a weaker bound; compare it with {} at {}.",
                problem_.method, outputs, cap, option("method", "optimal"),
                option("max-outputs", std::to_string(outputs))));
  }

  const MethodInput& input_;
  const Problem& problem_;
  bool is_extended_;
  bool is_poisson_;
  bool is_strong_;
  bool is_weighted_;
  Joint joint_;
  Construction built_;
};

}  // namespace
}  // namespace representation

Construction representation_method(const MethodInput& input) {
  try {
    return representation::Builder(input).build();
  } catch (const Unmet& unmet) {
    refuse_method(input, unmet.assumption());
  }
}

}  // namespace leakbound
