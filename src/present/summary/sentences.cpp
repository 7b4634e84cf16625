#include "present/summary/sentences.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "base/text.h"
#include "base/wording.h"
#include "coding/advice.h"

namespace leakbound {
namespace {

constexpr std::size_t kMostValuesShown = 3;

constexpr std::size_t kMostEdgesShown = 11;

std::string describe_bins(const ColumnCoding& coding) {
  Cells edges = coding.edges;
  if (edges.size() > kMostEdgesShown) {
    edges = {edges[0], edges[1], edges[2], "...", edges.back()};
  }
  std::string text = "in " + counted(coding.labels.size(), "bin");
  if (!edges.empty()) {
    text += fmt::format(", cut at {}", fmt::join(edges, ", "));
  }
  if (coding.decimal_mark == ',') {
    text += " (read with a decimal comma)";
  } else if (coding.date_order == "dmy" || coding.date_order == "mdy") {
    text += coding.date_order == "dmy" ? " (read day first)" : " (read month first)";
  }
  return text;
}

}  // namespace

std::vector<std::size_t> values_to_show(const std::vector<Belief>& beliefs) {
  std::vector<std::size_t> order(beliefs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return beliefs[a].highest - beliefs[a].lowest > beliefs[b].highest - beliefs[b].lowest;
  });
  std::map<Cells, std::size_t> values_given;
  for (const Belief& belief : beliefs) {
    ++values_given[belief.given];
  }
  std::erase_if(order, [&](std::size_t s) {
    const bool is_first = s + 1 < beliefs.size() && beliefs[s + 1].given == beliefs[s].given;
    return values_given[beliefs[s].given] == 2 &&
           (is_first ? beliefs[s + 1].prior < beliefs[s].prior
                     : beliefs[s - 1].prior <= beliefs[s].prior);
  });
  // Among dozens of values, examples say less than the line that sums them all up.
  order.resize(std::min(order.size(), order.size() > 24 ? 2 : kMostValuesShown));
  return order;
}

std::string subject_of(const Belief& belief) {
  return value_name(belief.secret) +
         (belief.given.empty() ? "" : " given " + value_name(belief.given));
}

std::vector<std::string> describe_beliefs(const std::vector<Belief>& beliefs,
                                          const std::vector<std::size_t>& shown, bool released) {
  const bool unmoved = std::ranges::all_of(beliefs, [](const Belief& belief) {
    // Rounded outward, so small a range would look far wider than it is.
    return belief.highest - belief.lowest <= kSmallestExactBound * belief.prior;
  });
  if (unmoved) {
    return {fmt::format("no {} value moves the chance of any secret value by more than 1e-9",
                        released ? "released" : "true")};
  }
  std::vector<std::string> lines;
  for (const std::size_t s : shown) {
    const Belief& belief = beliefs[s];
    if (released && belief.lowest == 0 && belief.highest == 1) {
      lines.push_back(
          fmt::format("a released value can rule {} out, or make it certain", subject_of(belief)));
      continue;
    }
    lines.push_back(fmt::format(
        "{} the chance of {}, {}, {} {} to {}",
        released ? "no released value moves" : "a true value can move", subject_of(belief),
        percent(belief.prior), released ? "outside" : "anywhere from",
        percent(belief.lowest, Round::kDown), percent(belief.highest, Round::kUp)));
  }
  if (beliefs.size() > kMostValuesShown) {
    double least = 1;
    double most = 1;
    for (const Belief& belief : beliefs) {
      least = std::min(least, belief.lowest / belief.prior);
      most = std::max(most, belief.highest / belief.prior);
    }
    lines.push_back(fmt::format("over all {}, a chance is multiplied by {} to {}",
                                beliefs[0].given.empty() ? counted(beliefs.size(), "secret value")
                                                         : "known and secret values",
                                figure(least, Round::kDown), figure(most, Round::kUp)));
  }
  return lines;
}

std::vector<std::string> describe_coding(const Coding& coding) {
  std::vector<std::string> lines;
  std::map<Cells, Columns> columns_by_markers;
  Columns merged;
  for (const auto& [column, column_coding] : coding) {
    if (!column_coding.kind.empty()) {
      lines.push_back(printable(column) + ' ' + describe_bins(column_coding));
      continue;
    }
    if (!column_coding.merged.empty()) {
      merged.push_back(column);
    }
    if (!column_coding.pooled.empty()) {
      lines.push_back(fmt::format("{} with {} pooled as {}", printable(column),
                                  counted(column_coding.pooled.size(), "rare value"),
                                  column_coding.pooled_label));
    }
    if (!column_coding.missing.empty()) {
      columns_by_markers[column_coding.missing].push_back(column);
    }
  }
  for (const auto& [markers, columns] : columns_by_markers) {
    lines.push_back(
        fmt::format("{} with {} as missing", listed(columns), describe_markers(markers)));
  }
  if (!merged.empty()) {
    lines.push_back(listed(merged) + " with each value in its commonest form");
  }
  return lines;
}

}  // namespace leakbound
