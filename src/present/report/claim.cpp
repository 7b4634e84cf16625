#include "present/report/claim.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>

#include "base/wording.h"
#include "leakbound/audit.h"
#include "present/report/blocks.h"

namespace leakbound::reporting {
namespace {

using markup::element;
using markup::Markup;

/// What this file says of a criterion was derived for that one. Any other is only named.
bool has_wording(std::string_view name) {
  constexpr std::array<std::string_view, 8> kNames{"lift", "max-lift",    "alpha-lift", "chi2",
                                                   "l1",   "weighted-l1", "ldp",        "mi"};
  return std::ranges::find(kNames, name) != kNames.end();
}

double upper_side(const Criterion& criterion) {
  return std::max(criterion.epsilon_upper.value_or(criterion.epsilon), kSmallestExactBound);
}

double lower_side(const Criterion& criterion) {
  return criterion.name == "lift"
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
  const std::string& name = criterion.name;
  if (!has_wording(name)) {
    return fmt::format("reveals at most {} about {}, as measured by {}",
                       std::max(criterion.epsilon, kSmallestExactBound), secret, name);
  }
  const std::string up = factor(upper_side(criterion));
  if (criterion.epsilon <= kSmallestExactBound) {
    return fmt::format("reveals nothing about {}, to within 1e-9", secret);
  }
  if (name == "lift") {
    const std::string down = factor(lower_side(criterion));
    return down == up ? fmt::format(
                            "cannot raise or lower the chance of any value of {} by more than a "
                            "factor of {}",
                            secret, up)
                      : fmt::format(
                            "cannot raise the chance of any value of {} by more than a factor of "
                            "{}, or lower it by more than a factor of {}",
                            secret, up, down);
  }
  if (name == "max-lift") {
    return fmt::format("cannot raise the chance of any value of {} by more than a factor of {}",
                       secret, up);
  }
  if (name == "ldp") {
    return fmt::format(
        "cannot change the odds between two values of {} by more than a factor of {}", secret, up);
  }
  if (name == "alpha-lift") {
    return fmt::format("makes the values of {} at most {} times as likely, in a mean of order {}",
                       secret, up, criterion.alpha.value_or(0));
  }
  if (name == "mi") {
    return fmt::format("reveals on average at most {} bits about {}", criterion.epsilon, secret);
  }
  return fmt::format(
      "cannot move the chance of any value of {} by more than {}{}", secret,
      points(criterion.epsilon),
      name == "weighted-l1" ? " divided by the share of rows that get its output" : "");
}

std::string scope(const Claim& claim) {
  const std::string table =
      claim.on_stored_counts ? "the table that it was designed on" : "this table";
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
          "It lacks the secret, or has no row that the mechanism covers, and may well exceed the "
          "bound. On the table that the mechanism was designed on{}: {}",
          claim.confidence ? fmt::format(", and its population {}", population(claim)) : "",
          promise(claim));
    case Verdict::kHolds:
      break;
  }
  return claim.keep.empty() ? promise(claim)
                            : fmt::format("{} Nothing bounds what is shown by {}.", promise(claim),
                                          named(claim.keep));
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
      claim.keep.empty() ? "Seeing"
                         : fmt::format("Beyond what is shown by {}, seeing", named(claim.keep));
  return fmt::format("{} one released row {}.", opening,
                     effect_of_a_row(claim.criterion, named(claim.secret)));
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
  const std::string& name = criterion.name;
  if (!has_wording(name) || name == "mi" || name == "weighted-l1") {
    return std::nullopt;
  }
  const double epsilon = std::max(criterion.epsilon, kSmallestExactBound);
  // Beyond this the factor would overflow.
  const double up = std::exp(std::min(upper_side(criterion), 600.0));
  // The other values together are a value too, so the lowest chance follows from their highest.
  const auto highest = [&](double p) {
    if (name == "ldp") {
      return p * up / (1 - p + (p * up));
    }
    if (name == "l1" || name == "chi2") {
      return p + (epsilon * (name == "l1" ? 0.5 : std::sqrt(p * (1 - p))));
    }
    if (name == "alpha-lift") {
      return up * std::pow(p, 1 - (1 / criterion.alpha.value_or(kDefaultAlpha)));
    }
    return std::min(p * up, 1 - ((1 - p) * std::exp(-lower_side(criterion))));
  };
  return ChanceRange{std::max(1 - highest(1 - prior), 0.0), std::min(highest(prior), 1.0)};
}

}  // namespace leakbound::reporting
