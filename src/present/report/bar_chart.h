// Charts with one labelled row for each item, on a scale of percentages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "present/html/markup.h"
#include "present/report/claim.h"

namespace leakbound::reporting {

struct Bar {
  std::string label;
  double share = 0;
  /// The share as it is to be printed.
  std::string text;
  bool is_stressed = true;
};

/// The chart and its table, whose two columns have the given headings.
markup::Markup bar_figure(std::string_view title, const std::string& label_heading,
                          const std::string& share_heading, const std::vector<Bar>& bars);

struct RangeRow {
  std::string label;
  double prior = 0;
  ChanceRange before;
  ChanceRange after;
};

/// "29.3% to 35.9%", rounded outward.
std::string range_text(const ChanceRange& range);

/// `prior_name` is what the legend calls the starting chance.
markup::Markup range_chart(std::string_view title, const std::string& prior_name,
                           const std::vector<RangeRow>& rows);

}  // namespace leakbound::reporting
