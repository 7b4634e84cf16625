#include "present/summary/coding_sentences.h"

#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "base/wording.h"
#include "coding/advice.h"

namespace leakbound {
namespace {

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
