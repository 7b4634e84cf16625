#include "present/report/public_form.h"

#include <fmt/core.h>

#include <cmath>

#include "base/wording.h"
#include "leakbound/version.h"
#include "present/charts/line_chart.h"
#include "present/html/page.h"
#include "present/report/blocks.h"
#include "present/summary/summary.h"

namespace leakbound::reporting {
namespace {

using markup::Markup;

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
          claim.keep.empty() ? "" : fmt::format("with the same {} ", named(claim.keep)),
          named(claim.secret), percent(example.lowest, Round::kDown),
          percent(example.highest, Round::kUp))) +
          html_figure(chart));
}

std::string kept_in_steps(const Claim& claim, double share) {
  const int steps = static_cast<int>(std::floor(20 * share));
  return fmt::format(
      "{} {}", steps > 0 ? fmt::format("at least {}%", 5 * std::min(steps, 20)) : "under 5%",
      claim.releases_values ? "of rows are expected to stay unchanged"
                            : "of the information about " +
                                  named(claim.target.empty() ? claim.useful : claim.target));
}

Markup terms_section(const Claim& claim, double share_kept) {
  Markup facts = fact("Secret", prose(listed(claim.secret))) +
                 fact("Useful", prose(listed(claim.useful)) +
                                    (claim.releases_values ? ", released as values that may differ "
                                                             "from the true ones"
                                                           : ", released as groups of values"));
  if (!claim.keep.empty()) {
    facts += fact("Beside", prose(listed(claim.keep)));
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
  return section(
      "certificate", "The terms",
      fact_list(facts) +
          note("This form leaves out the counts, the values, the mechanism, the measured chances, "
               "the curve, the files' names and their checksums. Each could say something about "
               "the people in the table, or confirm a guess at it. Whoever holds the table and the "
               "mechanism can check this page with leakbound audit."));
}

}  // namespace

std::string public_form(Claim claim, double share_kept, const std::vector<std::string>& cautions) {
  coarsen(claim.criterion);
  if (claim.policy) {
    coarsen(*claim.policy);
  }
  return html_page("Disclosure report: " + headline(claim),
                   masthead(true) + verdict_panel(claim, {}, {}, cautions) +
                       protection_section(claim) + allowed_section(claim) +
                       terms_section(claim, share_kept));
}

}  // namespace leakbound::reporting
