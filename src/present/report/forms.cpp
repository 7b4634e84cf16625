#include "present/report/forms.h"

#include <algorithm>
#include <cmath>

#include "base/wording.h"
#include "leakbound/version.h"
#include "present/charts/line_chart.h"
#include "present/report/blocks.h"
#include "present/summary/release_facts.h"
#include "present/summary/sentences.h"
#include "present/summary/summary.h"

namespace leakbound::reporting {
namespace {

using markup::element;
using markup::Markup;

// The confidential report: its first screen, and the order of its sections.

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

Markup guess_tile(const ReportSubject& subject, const Review& review, const Guesses& guesses) {
  std::vector<std::string> details{review.spec.keep.empty()
                                       ? "With no data: " + percent(guesses.nothing)
                                       : "From kept cells: " + percent(guesses.kept),
                                   "Unprotected: " + percent(guesses.before)};
  if ((review.exposed && review.exposed->are_too_many()) ||
      (subject.release && subject.release->republished_records > 0)) {
    details.emplace_back("Someone who looks people up in the file can do far better");
  }
  return tile("Secret guessed right from one row alone", percent(guesses.after), details);
}

Markup key_figures(const ReportSubject& subject, const Review& review, const Guesses& guesses) {
  const Criterion& criterion = review.spec.criterion;
  const bool has_kept = !review.spec.keep.empty();
  Markup each = guess_tile(subject, review, guesses);
  each += tile(fmt::format("{} ({})", has_kept ? "Added leakage" : "Leakage", criterion.name),
               released_leakage_text(review, criterion.name),
               {fmt::format("Bound: {}", criterion.epsilon),
                "Unprotected: " + leakage_text(review.before.disclosure, criterion.name)});
  each += kept_tile(review.audit);
  return tiles(each);
}

/// An epsilon that a search found has many digits, which would identify the table. The cap on
/// outputs is by default the number of values.
void coarsen(Criterion& criterion) {
  constexpr int kDigits = 3;
  criterion.epsilon = to_digits(criterion.epsilon, kDigits, Round::kUp);
  for (std::optional<double>* side : {&criterion.epsilon_lower, &criterion.epsilon_upper}) {
    if (*side) {
      *side = to_digits(**side, kDigits, Round::kUp);
    }
  }
  for (auto& [column, own] : criterion.epsilon_of) {
    own = to_digits(own, kDigits, Round::kUp);
  }
  criterion.max_outputs.reset();
}

Markup allowed_section(const Claim& claim) {
  if (claim.verdict == Verdict::kFails || !allowed_range(claim.criterion, 0.5)) {
    return {};
  }
  LineChart chart{.title = "How far the bound lets one row move a belief",
                  .x_label = "Chance before seeing the row (%)",
                  .y_label = "Chance after (%)",
                  .series = {{"Highest"}, {"Lowest"}},
                  .band = Band{"Allowed", 1, 0}};
  for (const int before : {0,  1,  2,  5,  10, 15, 20, 25, 30, 35, 40, 45, 50,
                           55, 60, 65, 70, 75, 80, 85, 90, 95, 98, 99, 100}) {
    const ChanceRange range = allowed_range(claim.criterion, before / 100.0).value();
    chart.x.push_back(before);
    chart.series[0].y.emplace_back(to_digits(100 * range.highest, 4, Round::kUp));
    chart.series[1].y.emplace_back(to_digits(100 * range.lowest, 4, Round::kDown));
  }
  const ChanceRange example = allowed_range(claim.criterion, 0.3).value();
  return section(
      "beliefs", "What a reader can learn",
      paragraph(fmt::format(
          "Suppose that 30% of the people {}have some value of {}. Where the bound holds, a reader "
          "who sees one person's row can put that chance no lower than {} and no higher than {}. "
          "This follows from the bound alone; 30% is an example, not a figure from the table.",
          claim.known().empty() ? "" : fmt::format("with the same {} ", named(claim.known())),
          named(claim.secret), percent(example.lowest, Round::kDown),
          percent(example.highest, Round::kUp))) +
          html_figure(chart));
}

std::string kept_in_steps(const Claim& claim, double share) {
  const int steps = static_cast<int>(std::floor(20 * share));
  return fmt::format(
      "{} {}", steps > 0 ? fmt::format("at least {}%", 5 * std::min(steps, 20)) : "under 5%",
      claim.group_size        ? "of the cells are unchanged"
      : claim.releases_values ? "of rows are expected to stay unchanged"
                              : (claim.is_learned ? "of what the learned cells tell about "
                                                  : "of the information about ") +
                                    named(claim.target.empty() ? claim.useful : claim.target));
}

Markup terms_section(const Claim& claim, double share_kept) {
  Markup facts =
      fact("Secret", prose(listed(claim.secret) + (claim.is_separate ? ", each on its own" : ""))) +
      fact("Useful", prose(listed(claim.useful)) + (claim.releases_values
                                                        ? ", released as values that may differ "
                                                          "from the true ones"
                                                        : ", released as groups of values"));
  if (!claim.keep.empty()) {
    facts += fact("Beside", prose(listed(claim.keep)));
  }
  if (!claim.given.empty()) {
    facts += fact("Given", prose(listed(claim.given)));
  }
  if (claim.earlier_releases > 0) {
    facts += fact("After", counted(claim.earlier_releases, "earlier release"));
  }
  facts += fact("Released", prose(every_name(claim.released_columns)));
  if (claim.group_size) {
    facts += fact("Groups", "of at least " + counted(*claim.group_size, "row"));
  }
  if (claim.draw) {
    facts += fact("Draws", claim.draw == DrawMethod::kExact ? "exact" : "independent");
  }
  facts += fact("Bound", describe_bound(claim.criterion));
  if (claim.policy) {
    facts += fact("Asked for", describe_bound(*claim.policy));
  }
  if (claim.method != "optimal") {
    facts += fact("Method", label_of({claim.method}));
  }
  facts += fact("Kept", prose(kept_in_steps(claim, share_kept))) +
           fact("Version", fmt::format("leakbound {}", version()));
  if (claim.date) {
    facts += fact("Date", *claim.date);
  }
  return section(
      "certificate", "The terms",
      fact_list(facts) +
          (claim.equals_table_without_secret
               ? paragraph(describe_plain_equivalent(claim.useful, claim.codes_useful_columns))
               : Markup()) +
          note(
              std::string(
                  "This form leaves out the counts, the values, the mechanism, the measured "
                  "chances, "
                  "the curve, the files' names and their checksums. Each could say something about "
                  "the people in the table, or confirm a guess at it.") +
              (claim.group_size ? ""
                                : " Whoever holds the table and the "
                                  "mechanism can check this page with leakbound audit.")));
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
  return confidential_page(
      review.claim,
      verdict_panel(review.claim, excess, example_of(review), cautions) +
          key_figures(subject, review, flows.guesses),
      readers_section(review.readers) + protection_section(review.claim) +
          beliefs_section(review, flows.guesses) +
          (review.spec.learned
               ? learned_section(review)
               : cost_section(subject, review, flows, options) + flows_section(review, flows)) +
          certificate_section(subject, review) +
          (subject.internal.record ? sign_off_section(*subject.internal.record) : Markup()));
}

std::string confidential_page(const Claim& claim, const Markup& top, const Markup& sections) {
  const Markup reminder = note(
      "Guard this report as you would the table: it shows what true values say about the "
      "secret. To publish one, make its public form.");
  return html_page(
      "Confidential disclosure report: " + headline(claim),
      element("div", {{"class", "guarded"}}, masthead(false) + top + reminder + sections));
}

std::string public_form(Claim claim, double share_kept, const std::vector<std::string>& cautions) {
  coarsen(claim.criterion);
  if (claim.policy) {
    coarsen(*claim.policy);
  }
  return html_page("Disclosure report: " + headline(claim),
                   masthead(true) + verdict_panel(claim, {}, {}, cautions) +
                       readers_section(claim.readers) + protection_section(claim) +
                       allowed_section(claim) + terms_section(claim, share_kept));
}

}  // namespace leakbound::reporting
