#include "estimate_result.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/wording.h"
#include "present/summary/summary.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kMostShown = 40;
constexpr std::size_t kWidestValue = 40;

bool is_identified(const Estimate& result) {
  return std::ranges::all_of(result.frequencies, &Frequency::identified);
}

std::vector<std::string> frequency_table(const Estimate& result, double confidence) {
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
    lines.push_back(fmt::format("and {} rarer; -o and --json give them all",
                                result.frequencies.size() - shown.size()));
  }
  return lines;
}

}  // namespace

std::string describe_estimate(const Estimate& result, const Codebook& book, double confidence) {
  const auto open = std::ranges::count(result.frequencies, false, &Frequency::identified);
  std::string headline = fmt::format("Estimated the frequencies of {} from {}.",
                                     listed(result.columns), counted(result.rows, "released row"));
  if (open > 0) {
    headline += fmt::format(" {} of the {} cannot be identified.", open, result.frequencies.size());
  }
  Summary summary(headline);
  summary.add("Shares", frequency_table(result, confidence));
  if (open > 0) {
    summary.note(fmt::format(
        "The kernel has rank {} for {}, so different tables give the same outputs, however many "
        "rows there are. Every share in an identified range fits equally well.",
        result.rank, counted(result.inputs, "input")));
  }
  if (book.inputs != book.useful) {
    summary.note("The mechanism reads the secret, and nothing is assumed of how that is spread.");
  }
  summary.note(
      "The intervals are for the table that was released. If that is a sample, its own sampling "
      "error comes on top.");
  return summary.str();
}

std::vector<std::string> estimate_warnings(const Estimate& result, const Codebook& book) {
  std::vector<std::string> warnings;
  if (book.depends_on_table) {
    warnings.emplace_back(
        "the mechanism reads the secret, so P(U|Y) depends on the table, and the frequencies "
        "cannot be identified from the release alone. These figures hold only if the secret is "
        "spread "
        "within each value as it was in the design's table; --mechanism with --any-table assumes "
        "nothing");
  }
  if (!result.fits) {
    warnings.emplace_back(
        "no table is likely to give these outputs, so the figures are not to be trusted; check "
        "that this codebook's mechanism made the file, and that no rows were removed by output");
  }
  if (result.unseen_rows > 0) {
    warnings.push_back(fmt::format("left out {} whose output the codebook lacks",
                                   counted(result.unseen_rows, "row")));
  }
  return warnings;
}

JsonObject estimate_fields(const Estimate& result, const Codebook& book, double confidence) {
  std::vector<JsonObject> frequencies;
  for (const Frequency& f : result.frequencies) {
    frequencies.emplace_back()
        .texts("value", f.value)
        .number("share", f.share)
        .number("lower", f.lower)
        .number("upper", f.upper)
        .boolean("identified", f.identified)
        .number("range_lowest", f.range_lowest)
        .number("range_highest", f.range_highest);
  }
  JsonObject json;
  json.texts("columns", result.columns)
      .whole("rows", result.rows)
      .whole("unseen_rows", result.unseen_rows)
      .number("confidence", confidence)
      .boolean("identified", is_identified(result) && !book.depends_on_table)
      .boolean("depends_on_table", book.depends_on_table)
      .whole("inputs", result.inputs)
      .whole("rank", result.rank)
      .boolean("fits", result.fits)
      .objects("frequencies", frequencies);
  return json;
}

}  // namespace leakbound::cli
