// The confidential report: its first screen, and the order of its sections.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/wording.h"
#include "present/html/page.h"
#include "present/report/blocks.h"
#include "present/report/sections.h"
#include "present/summary/belief_sentences.h"
#include "present/summary/summary.h"

namespace leakbound::reporting {
namespace {

using markup::element;
using markup::Markup;

std::string example_of(const Review& review) {
  const std::vector<Belief>& beliefs = review.audit.disclosure.beliefs;
  const std::vector<std::size_t> shown = values_to_show(beliefs);
  const char* const place = review.claim.on_stored_counts ? "There" : "Here";
  if (review.audit.holds) {
    return fmt::format("{}, {}.", place, describe_beliefs(beliefs, shown, true).front());
  }
  // Under an excess, the same range must not read as a promise.
  const Belief& widest = beliefs[shown.front()];
  return fmt::format("{}, a released value can move the chance of {}, {}, anywhere from {} to {}.",
                     place, subject_of(widest), percent(widest.prior),
                     percent(widest.lowest, Round::kDown), percent(widest.highest, Round::kUp));
}

Markup tile(std::string_view label, std::string_view number,
            const std::vector<std::string>& details) {
  Markup lines;
  for (const std::string& detail : details) {
    lines += element("div", detail);
  }
  return element("div",
                 element("dt", label) + element("dd", element("b", number)) + element("dd", lines));
}

Markup kept_tile(const Audit& audit) {
  const std::string kept = figure(audit.information_bits);
  const std::string raw = figure(audit.raw_information_bits);
  const std::vector<std::string> details{fmt::format("Released: {} bits", kept),
                                         fmt::format("Unprotected: {} bits", raw)};
  if (audit.unchanged) {
    return tile("Rows unchanged", percent(*audit.unchanged), details);
  }
  if (audit.information_bits > audit.raw_information_bits && kept != raw) {
    return tile("Information kept", "All", {details[0], details[1], "The secret adds the rest"});
  }
  // A loss of a few units of weight is not worth ten decimals.
  return tile("Information kept", percent(std::round(share_kept(audit) * 1e5) / 1e5), details);
}

Markup key_figures(const Review& review, const Guesses& guesses) {
  const Criterion& criterion = review.spec.criterion;
  const bool has_kept = !review.spec.keep.empty();
  Markup tiles = tile("Secret guessed right", percent(guesses.after),
                      {has_kept ? "From kept cells: " + percent(guesses.kept)
                                : "With no data: " + percent(guesses.nothing),
                       "Unprotected: " + percent(guesses.before)});
  tiles += tile(fmt::format("{} ({})", has_kept ? "Added leakage" : "Leakage", criterion.name),
                released_leakage_text(review, criterion.name),
                {fmt::format("Bound: {}", criterion.epsilon),
                 "Unprotected: " + leakage_text(review.before.disclosure, criterion.name)});
  tiles += kept_tile(review.audit);
  return element("dl", {{"class", "tiles"}}, tiles);
}

}  // namespace

std::string leakage_text(const Disclosure& disclosure, const std::string& criterion) {
  const double leakage = disclosure.leakage.at(criterion);
  return leakage > 0 && leakage <= kSmallestExactBound ? "≤ 1e-9" : figure(leakage);
}

std::string released_leakage_text(const Review& review, const std::string& criterion) {
  const Disclosure& now = review.audit.disclosure;
  return criterion == review.spec.criterion.name && now.leakage.at(criterion) > kSmallestExactBound
             ? measured_leakage(review.spec.criterion, review.audit)
             : leakage_text(now, criterion);
}

double share_kept(const Audit& audit) {
  const double share = audit.unchanged.value_or(
      audit.raw_information_bits > 0 ? audit.information_bits / audit.raw_information_bits : 1);
  // Rounding errors must not take a step off a round share.
  return std::min(share * (1 + 1e-12), 1.0);
}

std::string full_form(const ReportSubject& subject, const Review& review,
                      const ReportOptions& options, const std::vector<std::string>& cautions) {
  const Flows flows = flows_of(review.counts, review.spec);
  const std::string excess = review.audit.holds ? "" : describe_excess(review.spec, review.audit);
  const Markup body =
      masthead(false) + verdict_panel(review.claim, excess, example_of(review), cautions) +
      key_figures(review, flows.guesses) +
      note(
          "Guard this report as you would the table: it shows what true values say about the "
          "secret. To publish one, make its public form.") +
      protection_section(review.claim) + beliefs_section(review, flows.guesses) +
      cost_section(subject, review, flows, options) + flows_section(review, flows) +
      certificate_section(subject, review);
  return html_page("Confidential disclosure report: " + headline(review.claim),
                   element("div", {{"class", "guarded"}}, body));
}

}  // namespace leakbound::reporting
