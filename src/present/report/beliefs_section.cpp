// What a reader believes and guesses, before and after.

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

#include "base/message.h"
#include "base/wording.h"
#include "certify/population.h"
#include "certify/unprotected.h"
#include "model/columns.h"
#include "present/html/markup.h"
#include "present/report/bar_chart.h"
#include "present/report/blocks.h"
#include "present/report/forms.h"
#include "present/summary/summary.h"

namespace leakbound::reporting {
namespace {

using markup::Markup;

constexpr std::size_t kMostDrawn = 16;
constexpr std::size_t kMostTabled = 1000;

/// Both disclosures are of the same counts, and so list the same values.
std::vector<RangeRow> rows_of(const Disclosure& before, const Disclosure& after) {
  std::vector<RangeRow> rows;
  for (std::size_t s = 0; s < after.beliefs.size(); ++s) {
    const Belief& was = before.beliefs.at(s);
    const Belief& now = after.beliefs[s];
    rows.push_back(
        {label_of(now.secret) + (now.given.empty() ? "" : " given " + label_of(now.given)),
         now.prior,
         {was.lowest, was.highest},
         {now.lowest, now.highest}});
  }
  return rows;
}

Markup beliefs_figure(const std::string& title, const std::string& prior_name,
                      const Disclosure& before, const Disclosure& after) {
  std::vector<RangeRow> rows = rows_of(before, after);
  const std::size_t all = rows.size();
  if (all > kMostDrawn) {
    std::ranges::stable_sort(rows, std::ranges::greater(), [](const RangeRow& row) {
      return row.after.highest - row.after.lowest;
    });
  }
  rows.resize(std::min(all, kMostTabled));
  PageTable table{.header = {"Value", prior_name, "Unprotected", "Released"}};
  for (const RangeRow& row : rows) {
    table.rows.push_back(
        {row.label, percent(row.prior), range_text(row.before), range_text(row.after)});
  }
  rows.resize(std::min(all, kMostDrawn));
  Markup chart = range_chart(title, prior_name, rows);
  if (all > kMostDrawn) {
    chart += note(fmt::format(
        "Of {}, these {} can move furthest after the release. The table has {}.",
        counted(all, "chance"), kMostDrawn,
        all > kMostTabled ? fmt::format("the first {}, and leakbound audit {} has them all",
                                        counted(kMostTabled, "row"), as_typed(option("json")))
                          : "them all"));
  }
  return html_figure(title, chart, table);
}

Markup belief_figures(const Review& review) {
  const MechanismSpec& spec = review.spec;
  const std::string title = "The chance of each value of " + named(spec.secret);
  const Columns known = review.claim.known();
  std::string prior_name = known.empty() ? "With no data" : "From known cells";
  if (!spec.keep.empty() && known == spec.keep) {
    prior_name = "From kept cells";
  }
  Markup figures;
  if (review.audit.whole_row) {
    const Inspection raw = inspect(review.counts, spec.secret, union_of({spec.keep, spec.useful}));
    figures += beliefs_figure(
        fmt::format("{}, from the whole row {}: not bounded", title, describe_whole_row(spec)),
        "With no data", raw.disclosure, *review.audit.whole_row);
  }
  figures += beliefs_figure(
      known.empty() ? title
                    : fmt::format("{}, beyond {}: what the bound is on", title, named(known)),
      prior_name, review.before.disclosure, review.audit.disclosure);
  if (review.audit.weighted) {
    const Inspection raw =
        inspect_unprotected(survey_weighted(review.counts, *spec.survey_weight), spec);
    figures +=
        beliefs_figure(fmt::format("{}, weighted by {}", title, listed({*spec.survey_weight})),
                       prior_name, raw.disclosure, *review.audit.weighted);
  }
  return figures;
}

Markup guess_figure(const Review& review, const Guesses& guesses) {
  std::vector<Bar> bars;
  const auto add = [&](const std::string& label, double chance, bool is_stressed) {
    bars.push_back({label, chance, percent(chance), is_stressed});
  };
  add("With no data", guesses.nothing, false);
  if (!review.spec.keep.empty()) {
    add("From the kept columns alone", guesses.kept, false);
  }
  add("From the unprotected row", guesses.before, false);
  add("From the released row", guesses.after, true);
  if (review.claim.reads_secret) {
    add("From both, if the true values are known", guesses.both, false);
  }
  return bar_figure(
      fmt::format("How often the best guess at {} is right", named(review.spec.secret)),
      "The guess is made", "Right", bars);
}

}  // namespace

Markup beliefs_section(const Review& review, const Guesses& guesses) {
  return section(
      "beliefs", "What a reader can learn",
      paragraph(fmt::format(
          "A reader starts from how common each value of {} is, and revises that on seeing a row. "
          "Each bar spans every belief that some row can lead to: the thin one if the true {} were "
          "published, and the thick one with this mechanism.",
          named(review.spec.secret), named(review.claim.useful))) +
          belief_figures(review) + guess_figure(review, guesses) +
          note("These figures are for a reader who sees one row, and knows nothing else of that "
               "person. They say nothing of one who looks people up in the released file."));
}

}  // namespace leakbound::reporting
