#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "base/message.h"
#include "methods/core/construction.h"
#include "methods/l1/closed_forms.h"
#include "methods/l1/geometry.h"
#include "methods/l1/programs.h"
#include "model/criterion_traits.h"

namespace leakbound {
namespace {

/// Computes a value when it is first wanted, and remembers it or why there is none.
template <typename Value>
class Lazy {
 public:
  explicit Lazy(std::function<Value()> compute) : compute_(std::move(compute)) {}

  const Value& get() {
    if (!value_ && unmet_.empty()) {
      try {
        value_ = compute_();
      } catch (const Unmet& unmet) {
        unmet_ = spell(unmet.assumption());
      }
    }
    if (!value_) {
      throw Unmet(unmet_);
    }
    return *value_;
  }

 private:
  std::function<Value()> compute_;
  std::optional<Value> value_;
  std::string unmet_;
};

Source useful_source(const MethodInput& input) {
  if (!input.numbered.source.has_target()) {
    return input.numbered.source;
  }
  Problem plain = input.problem;
  plain.access = Access::kHidden;
  plain.target.clear();
  return number_counts(input.counts, plain).source;
}

class L1Rows {
 public:
  L1Rows(const MethodInput& input, std::vector<PaperBound>& rows)
      : problem_(input.problem),
        control_(input.control),
        epsilon_(problem_.criterion.epsilon),
        source_(useful_source(input)),
        cap_(problem_.criterion.max_outputs.value_or(source_.inputs())),
        rows_(rows) {}

  void add_geometry() {
    about_problem_ = is_posed(CriterionId::kL1);
    constexpr auto kQuantity = BoundKind::kQuantity;
    add({"l1-bases", "", "Proposition 11", kQuantity, "the bases with a positive posterior", ""},
        [&] { return static_cast<double>(geometry_.get().bases.size()); });
    add({"l1-non-degenerate", "", "Proposition 11", BoundKind::kCondition,
         "no fewer than |S| values make an output that reveals nothing", ""},
        [&] { return geometry_.get().degenerate ? 0 : 1; });
    add({"l1-epsilon-2", "", "Proposition 11", kQuantity,
         "the l1 distance within which every basis stays positive", "epsilon"},
        [&] { return geometry_.get().epsilon2; });
    add({"l1-margin-1-range", "", "Proposition 11", kQuantity,
         "the l1 distance below which the first margin holds", "epsilon"},
        [&] { return l1_margins(geometry_.get(), 0).first.epsilon_limit; });
    add({"l1-margin-2-range", "", "Proposition 11", kQuantity,
         "the l1 distance below which the second margin holds", "epsilon"},
        [&] { return l1_margins(geometry_.get(), 0).second.epsilon_limit; });
  }

  void add_strong() {
    about_problem_ = is_posed(CriterionId::kL1);
    constexpr auto kUpper = BoundKind::kUpper;
    const bool is_reachable = can_reach();
    // When the secret is a function of the useful value, reading it adds nothing.
    const bool is_hidden = problem_.access == Access::kHidden || l1::determines_secret(source_);
    add(
        {"l1-lp-approximation", "", "Corollary 7", BoundKind::kApproximation,
         "the l1 optimum with hidden access, to first order", "bits"},
        [&] { return bits_at(strong_.get().cost); }, is_hidden && is_reachable);
    add(
        {"l1-lp-lower", "", "Lemma 14", BoundKind::kLower, "what the l1 linear program keeps",
         "bits"},
        [&] { return bits_at(uncertainty(source_, strong_.get().outputs)); }, is_reachable);
    add({"l1-margin-1", "", "Proposition 11", BoundKind::kQuantity,
         "the most that the approximation can err by", "bits"},
        [&] { return margin(&L1Margins::first); });
    add({"l1-margin-2", "", "Proposition 11", BoundKind::kQuantity,
         "the same, within the smaller range", "bits"},
        [&] { return margin(&L1Margins::second); });
    add(
        {"l1-lp-upper-1", "", "Corollary 7", kUpper,
         "the approximation plus the first margin, for hidden access", "bits"},
        [&] { return with_margin(&L1Margins::first); }, is_hidden);
    add(
        {"l1-lp-upper-2", "", "Corollary 7", kUpper,
         "the approximation plus the second margin, for hidden access", "bits"},
        [&] { return with_margin(&L1Margins::second); }, is_hidden);
    add(
        {"l1-lp-upper-sharp", "", "Corollary 7, sharpened", kUpper,
         "the approximation plus a margin of order epsilon squared, for hidden access", "bits"},
        [&] { return with_margin(&L1Margins::sharp); }, is_hidden);
    add(
        {"l1-upper", "", "Theorem 7", kUpper, "H(Y|S) plus the most that l1 can leak", "bits"},
        [&] { return strong_upper(); }, true);
    add(
        {"l1-upper-determined-secret", "", "Corollary 9", kUpper,
         "the l1 optimum with either access, when Y determines S", "bits"},
        [&] {
          const double general = strong_upper();
          if (!l1::determines_secret(source_)) {
            throw Unmet("the secret to be a function of the useful columns");
          }
          return std::min(general, with_margin(&L1Margins::first));
        },
        true);
  }

  void add_weighted() {
    about_problem_ = is_posed(CriterionId::kWeightedL1);
    const bool is_reachable = can_reach();
    add(
        {"weighted-l1-lp-approximation", "", "Proposition 10", BoundKind::kApproximation,
         "the weighted-l1 optimum with hidden access, by the linear program", "bits"},
        [&] { return bits_at(weighted_.get().cost); },
        is_reachable && problem_.access == Access::kHidden);
    add(
        {"weighted-l1-lp-lower", "", "Lemma 13", BoundKind::kLower,
         "what the weighted-l1 linear program keeps", "bits"},
        [&] { return bits_at(uncertainty(source_, weighted_.get().outputs)); }, is_reachable);
    add(
        {"weighted-l1-upper", "", "Theorem 6, Corollary 8", BoundKind::kUpper,
         "H(Y|S) plus the most that weighted-l1 can leak within the cap", "bits"},
        [&] {
          require_utility(CriterionId::kWeightedL1);
          return l1::weighted_upper_bits(source_, epsilon_, cap_);
        },
        true);
  }

  void add_conversions() {
    const auto convert = [&](CriterionId criterion, PaperBound row,
                             const std::function<double()>& value) {
      about_problem_ = traits_of(problem_.criterion).id == criterion;
      add(std::move(row), [&] {
        require(criterion);
        return value();
      });
    };
    constexpr auto kQuantity = BoundKind::kQuantity;
    convert(CriterionId::kWeightedL1,
            {"mean-l1-from-weighted-l1", "", "Proposition 3", kQuantity,
             "the mean l1 distance that this bound and cap allow", "epsilon"},
            [&] { return mean_l1_implied_by_weighted_l1(epsilon_, cap_); });
    convert(CriterionId::kMi,
            {"weighted-l1-from-mi", "", "Proposition 4, Corollary 1", kQuantity,
             "the weighted-l1 bound that this one implies", "epsilon"},
            [&] { return weighted_l1_implied_by_mi(epsilon_); });
    convert(CriterionId::kL1,
            {"mi-from-l1", "", "Proposition 5, Corollary 2", kQuantity,
             "the bound on I(S;U) that this one implies", "bits"},
            [&] { return l1::implied_mi_bits(source_, epsilon_); });
    convert(CriterionId::kMi,
            {"l1-within-mi", "", "Corollary 2", kQuantity, "an l1 bound that implies this one",
             "epsilon"},
            [&] { return l1::sufficient_l1(source_, epsilon_); });
  }

 private:
  void add(PaperBound row, const std::function<double()>& value, bool about_optimum = false) {
    row.paper = "tradeoff";
    row.about_problem = about_problem_;
    try {
      row.value = value();
      row.about_optimum = about_optimum;
    } catch (const Unmet& unmet) {
      row.reason = "needs " + spell(unmet.assumption());
    }
    rows_.push_back(std::move(row));
  }

  // The programs and their margins are for hidden access.
  [[nodiscard]] bool is_posed(CriterionId criterion) const {
    return traits_of(problem_.criterion).id == criterion && problem_.access == Access::kHidden;
  }

  void require(CriterionId criterion) const {
    if (traits_of(problem_.criterion).id != criterion) {
      throw Unmet("criterion " + std::string(traits_of(criterion).name));
    }
  }

  void require_utility(CriterionId criterion) const {
    require(criterion);
    if (!problem_.target.empty()) {
      throw Unmet("information about the useful columns themselves, so no target");
    }
  }

  // Whether the problem allows a mechanism that is designed for this one table, and releases
  // groups.
  [[nodiscard]] bool can_reach() const {
    return !problem_.as_values && !problem_.survey_weight && !problem_.confidence;
  }

  [[nodiscard]] double bits_at(double uncertainty) const {
    return (target_entropy(source_) - uncertainty) / kNatsPerBit;
  }

  [[nodiscard]] double strong_upper() const {
    require_utility(CriterionId::kL1);
    return l1::strong_upper_bits(source_, epsilon_);
  }

  double margin(L1Margin L1Margins::*which) {
    require_utility(CriterionId::kL1);
    if (geometry_.get().degenerate) {
      throw Unmet("a source that is not degenerate");
    }
    const L1Margin margin = l1_margins(geometry_.get(), epsilon_).*which;
    if (epsilon_ >= margin.epsilon_limit) {
      throw Unmet(fmt::format("an epsilon below {:.4g}", margin.epsilon_limit));
    }
    return margin.bits;
  }

  double with_margin(L1Margin L1Margins::*which) {
    // The program aims just inside the bound, and is solved only to a tolerance.
    constexpr double kSlackBits = 1e-9;
    const double bits = margin(which) + kSlackBits;
    return bits_at(strong_.get().cost) + bits;
  }

  const Problem& problem_;
  Control& control_;
  double epsilon_;
  Source source_;
  std::size_t cap_;
  std::vector<PaperBound>& rows_;
  bool about_problem_ = false;  // For the rows that are being added.
  Lazy<L1Geometry> geometry_{[this] { return l1::geometry_of(source_); }};
  Lazy<l1::Filling> strong_{[this] {
    require_utility(CriterionId::kL1);
    return l1::solve_strong(source_, geometry_.get(), epsilon_, control_);
  }};
  Lazy<l1::Filling> weighted_{[this] {
    require_utility(CriterionId::kWeightedL1);
    return l1::solve_multisets(source_, geometry_.get(), epsilon_, cap_, control_);
  }};
};

}  // namespace

void add_l1_bounds(const MethodInput& input, std::vector<PaperBound>& rows) {
  L1Rows l1_rows(input, rows);
  l1_rows.add_geometry();
  l1_rows.add_strong();
  l1_rows.add_weighted();
  l1_rows.add_conversions();
}

}  // namespace leakbound
