#include "app/commands/estimate_result.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>

#include "base/wording.h"
#include "present/summary/summary.h"

namespace leakbound::app {
namespace {

constexpr std::size_t kMostShown = 40;

constexpr std::size_t kWidestValue = 40;

bool is_identified(const Estimate& result) {
  return std::ranges::all_of(result.frequencies, &Frequency::identified);
}

std::vector<std::string> frequency_table(const Host& host, const Estimate& result,
                                         double confidence) {
  std::vector<Frequency> shown = result.frequencies;
  if (shown.size() > kMostShown) {
    std::ranges::stable_sort(shown, std::greater(), &Frequency::share);
    shown.resize(kMostShown);
  }
  std::size_t width = 0;
  for (const Frequency& frequency : shown) {
    width = std::max(width, std::min(listed(frequency.value).size(), kWidestValue));
  }
  // Rounding noise would otherwise show as ten decimals.
  const auto share = [](double value, Round direction) {
    constexpr double kSteps = 1e8;
    return percent(std::round(value * kSteps) / kSteps, direction);
  };
  const auto between = [&](double low, double high) {
    return share(low, Round::kDown) + " to " + share(high, Round::kUp);
  };
  const auto line = [&](const std::string& value, const std::string& estimate,
                        const std::string& interval, const std::string& range) {
    std::string text =
        fmt::format("{:<{}}  {:>8}  {:<20}{}", value, width, estimate, interval, range);
    return text.erase(text.find_last_not_of(' ') + 1);
  };
  std::vector lines{line("", "Estimate", fmt::format("{:.10g}% interval", 100 * confidence),
                         is_identified(result) ? "" : "Identified range")};
  for (const Frequency& f : shown) {
    lines.push_back(line(listed(f.value), f.identified ? share(f.share, Round::kNearest) : "-",
                         between(f.lower, f.upper),
                         f.identified ? "" : between(f.range_lowest, f.range_highest)));
  }
  if (shown.size() < result.frequencies.size()) {
    lines.push_back(
        host.spell(compose("and {} rarer; {} and {} give them all",
                           result.frequencies.size() - shown.size(), option("o"), option("json"))));
  }
  return lines;
}

}  // namespace

std::string describe_estimate(const Host& host, const Estimated& estimated) {
  const Estimate& result = estimated.estimate;
  const auto open = std::ranges::count(result.frequencies, false, &Frequency::identified);
  std::string headline = fmt::format("Estimated the frequencies of {} from {}.",
                                     listed(result.columns), counted(result.rows, "released row"));
  if (open > 0) {
    headline += fmt::format(" {} of the {} cannot be identified.", open, result.frequencies.size());
  }
  Summary summary(headline);
  summary.add("Shares", frequency_table(host, result, estimated.confidence));
  if (open > 0) {
    summary.note(fmt::format(
        "The kernel has rank {} for {}, so different tables give the same outputs, however many "
        "rows there are. Every share in an identified range fits equally well.",
        result.rank, counted(result.inputs, "input")));
  }
  if (estimated.book.inputs != estimated.book.useful) {
    summary.note("The mechanism reads the secret, and nothing is assumed of how that is spread.");
  }
  summary.note(
      "The intervals are for the table that was released. If that is a sample, its own sampling "
      "error comes on top.");
  return summary.str();
}

std::vector<Message> estimate_warnings(const Estimated& estimated) {
  std::vector<Message> warnings;
  if (estimated.book.depends_on_table) {
    warnings.push_back(message(
        "estimate-depends-on-table",
        "the mechanism reads the secret, so P(U|Y) depends on the table, and the frequencies "
        "cannot be identified from the release alone. These figures hold only if the secret is "
        "spread within each value as it was in the design's table; {} with {} assumes nothing",
        option("mechanism"), option("any-table")));
  }
  if (!estimated.estimate.fits) {
    warnings.push_back(message(
        "outputs-do-not-fit",
        "no table is likely to give these outputs, so the figures are not to be trusted; check "
        "that this codebook's mechanism made the file, and that no rows were removed by output"));
  }
  if (estimated.estimate.unseen_rows > 0) {
    warnings.push_back(message("unseen-outputs", "left out {} whose output the codebook lacks",
                               counted(estimated.estimate.unseen_rows, "row")));
  }
  return warnings;
}

Record<Estimated> estimate_record() {
  constexpr auto kEstimate = &Estimated::estimate;
  return Record<Estimated>("EstimateFields",
                           "The true values' frequencies, recovered from a release.")
      .field("columns", kAt<kEstimate, &Estimate::columns>)
      .field("rows", kAt<kEstimate, &Estimate::rows>)
      .field("unseen_rows", kAt<kEstimate, &Estimate::unseen_rows>)
      .field("confidence", &Estimated::confidence)
      .field("identified",
             [](const Estimated& it) {
               return is_identified(it.estimate) && !it.book.depends_on_table;
             })
      .field("depends_on_table", kAt<&Estimated::book, &Codebook::depends_on_table>)
      .field("inputs", kAt<kEstimate, &Estimate::inputs>)
      .field("rank", kAt<kEstimate, &Estimate::rank>)
      .field("fits", kAt<kEstimate, &Estimate::fits>)
      .object("frequencies", kAt<kEstimate, &Estimate::frequencies>,
              Record<Frequency>("Frequency", "The estimated share of one value.")
                  .field("value", &Frequency::value)
                  .field("share", &Frequency::share)
                  .field("lower", &Frequency::lower)
                  .field("upper", &Frequency::upper)
                  .field("identified", &Frequency::identified)
                  .field("range_lowest", &Frequency::range_lowest)
                  .field("range_highest", &Frequency::range_highest))
      .sometimes(&Estimated::output,
                 Record<std::optional<std::string>>("", "").nullable("output", std::identity()));
}

}  // namespace leakbound::app
