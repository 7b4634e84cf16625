#include "present/report/claim.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/wording.h"
#include "leakbound/audit.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"
#include "present/report/blocks.h"

namespace leakbound::reporting {
namespace {

using markup::element;
using markup::Markup;

double upper_side(const Criterion& criterion) {
  return std::max(criterion.epsilon_upper.value_or(criterion.epsilon), kSmallestExactBound);
}

double lower_side(const Criterion& criterion) {
  return has_trait(criterion.name, &CriterionTraits::takes_sides)
             ? std::max(criterion.epsilon_lower.value_or(criterion.epsilon), kSmallestExactBound)
             : std::numeric_limits<double>::infinity();
}

/// e^epsilon, rounded up, with the digits that tell it from 1.
std::string factor(double epsilon) {
  if (epsilon > 9) {
    return "e^" + figure(epsilon, Round::kUp);
  }
  if (epsilon >= 0.01) {
    return figure(std::exp(epsilon), Round::kUp);
  }
  const int decimals = 1 - static_cast<int>(std::floor(std::log10(epsilon)));
  const double unit = std::pow(10.0, -decimals);
  return fmt::format("{:.{}f}", 1 + (std::ceil(std::expm1(epsilon) / unit) * unit), decimals);
}

std::string points(double epsilon) {
  return figure(std::min(50 * epsilon, 100.0), Round::kUp) + " percentage points";
}

std::string effect_of_a_row(const Criterion& criterion, const std::string& secret) {
  const CriterionTraits* traits = find_criterion(criterion.name);
  if (traits == nullptr || traits->effect.empty()) {
    return fmt::format("reveals at most {} about {}, as measured by {}",
                       std::max(criterion.epsilon, kSmallestExactBound), secret, criterion.name);
  }
  const std::string up = factor(upper_side(criterion));
  if (criterion.epsilon <= kSmallestExactBound) {
    return fmt::format("reveals nothing about {}, to within 1e-9", secret);
  }
  if (const std::string down = traits->takes_sides ? factor(lower_side(criterion)) : up;
      down != up) {
    return fmt::format(
        "cannot raise the chance of any value of {} by more than a factor of {}, or lower it by "
        "more than a factor of {}",
        secret, up, down);
  }
  return fmt::format(fmt::runtime(traits->effect), fmt::arg("secret", secret),
                     fmt::arg("epsilon", criterion.epsilon),
                     fmt::arg("alpha", criterion.alpha.value_or(0)), fmt::arg("factor", up),
                     fmt::arg("points", points(criterion.epsilon)),
                     fmt::arg("gap", points(2 * criterion.epsilon)));
}

/// The highest that one output can take a chance of `p`, for the criteria where that is worked out.
std::optional<double> highest_chance(const Criterion& criterion, CriterionId id, double p) {
  const double epsilon = std::max(criterion.epsilon, kSmallestExactBound);
  // Beyond this the factor would overflow.
  const double up = std::exp(std::min(upper_side(criterion), 600.0));
  switch (id) {
    case CriterionId::kLift:
    case CriterionId::kMaxLift:
      return std::min(p * up, 1 - ((1 - p) * std::exp(-lower_side(criterion))));
    case CriterionId::kAlphaLift:
      return up * std::pow(p, 1 - (1 / criterion.alpha.value_or(kDefaultAlpha)));
    case CriterionId::kChi2:
      return p + (epsilon * std::sqrt(p * (1 - p)));
    case CriterionId::kL1:
      return p + (epsilon * 0.5);
    case CriterionId::kLdp:
      return p * up / (1 - p + (p * up));
    default:
      return std::nullopt;
  }
}

std::string scope(const Claim& claim) {
  const std::string table = !claim.on_stored_counts ? "this table"
                            : claim.is_learned      ? "the held-out rows"
                                                    : "the table that it was designed on";
  return claim.has_unseen_rows ? "the rows that it covers" : table;
}

std::string population(const Claim& claim) {
  return "at " + confidence_level(claim.confidence.value_or(0));
}

std::string finding(const Claim& claim, const std::string& excess) {
  const std::string amount = excess.empty() ? "" : ": " + excess;
  switch (claim.verdict) {
    case Verdict::kFails:
      return fmt::format("The mechanism does not protect {} as it claims{}. {}",
                         named(claim.secret), amount,
                         claim.shuffled ? "The excess was accepted, and the table was released."
                                        : "Design it again on this table before releasing.");
    case Verdict::kUncertified:
      return fmt::format(
          "The mechanism claims its bound for a population, {}, and the counts do not support "
          "that. Design it again. On this table alone: {}",
          population(claim), promise(claim));
    case Verdict::kWithinNoise:
      return fmt::format(
          "A sample of this size can show such an excess by chance{}. For the population that the "
          "design's rows were drawn from, {}: {}",
          amount, population(claim), promise(claim));
    case Verdict::kUnchecked:
      return fmt::format(
          "It lacks a column that the bound is about, or has no row that the mechanism covers, and "
          "may well exceed the "
          "bound. On the table that the mechanism was designed on{}: {}",
          claim.confidence ? fmt::format(", and its population {}", population(claim)) : "",
          promise(claim));
    case Verdict::kHolds:
      break;
  }
  std::string text = promise(claim);
  if (!claim.known().empty()) {
    text += fmt::format(" Nothing bounds what is shown by {}.", named(claim.known()));
  }
  return text + (claim.is_separate ? " Combinations of the secret columns are not protected." : "");
}

}  // namespace

bool passes(Verdict verdict) {
  return verdict != Verdict::kFails && verdict != Verdict::kUncertified;
}

std::string headline(const Claim& claim) {
  switch (claim.verdict) {
    case Verdict::kFails:
      return fmt::format("The bound does not hold on {}.", scope(claim));
    case Verdict::kUncertified:
      return "The bound is not certified for the population.";
    case Verdict::kWithinNoise:
      return "The bound is exceeded on this table, within sampling noise.";
    case Verdict::kUnchecked:
      return "The bound could not be checked on the released table.";
    case Verdict::kHolds:
      break;
  }
  return fmt::format("The bound holds on {}{}.", scope(claim),
                     claim.confidence
                         ? fmt::format(", and for the design's population {}", population(claim))
                         : "");
}

std::string promise(const Claim& claim) {
  const std::string opening =
      claim.known().empty()
          ? "Seeing"
          : fmt::format("Beyond what is shown by {}, seeing", named(claim.known()));
  std::string effects;
  for (const auto& [secret, criterion] :
       secret_bounds(claim.secret, claim.criterion, claim.is_separate)) {
    effects += (effects.empty() ? "" : ", and ") + effect_of_a_row(criterion, named(secret));
  }
  return fmt::format("{} one released row{} {}.", opening,
                     claim.earlier_releases == 0
                         ? ""
                         : fmt::format(", together with that person's rows in the {},",
                                       counted(claim.earlier_releases, "earlier release")),
                     effects);
}

Markup verdict_panel(const Claim& claim, const std::string& excess, const std::string& example,
                     const std::vector<std::string>& cautions) {
  Markup items;
  for (const std::string& caution : cautions) {
    items += element("li", prose(caution));
  }
  const bool is_clear = claim.verdict == Verdict::kHolds && items.empty();
  const char* const tone = is_clear ? "verdict good" : "verdict wary";
  // The colour must not be all that tells the two apart.
  const bool is_qualified = claim.verdict == Verdict::kHolds && !is_clear;
  Markup body = element("h1", headline(claim) + (is_qualified ? " But see the cautions." : "")) +
                element("p", {{"class", "lead"}}, prose(finding(claim, excess)));
  if (!example.empty()) {
    body += paragraph(example);
  }
  if (!items.empty()) {
    body += element("h2", "Cautions") + element("ul", items);
  }
  return element("section",
                 {{"id", "verdict"}, {"class", passes(claim.verdict) ? tone : "verdict bad"}},
                 body);
}

std::optional<ChanceRange> allowed_range(const Criterion& criterion, double prior) {
  const CriterionTraits* traits = find_criterion(criterion.name);
  if (traits == nullptr || !highest_chance(criterion, traits->id, prior)) {
    return std::nullopt;
  }
  const auto highest = [&](double p) { return *highest_chance(criterion, traits->id, p); };
  // The other values together are a value too, so the lowest chance follows from their highest.
  return ChanceRange{std::max(1 - highest(1 - prior), 0.0), std::min(highest(prior), 1.0)};
}

}  // namespace leakbound::reporting
