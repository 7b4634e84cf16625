// Which values flow into which outputs. Its size does not grow with their number: the ribbons are
// for the commonest values, and the bars sum up all of them.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "base/wording.h"
#include "present/charts/ribbon_chart.h"
#include "present/html/markup.h"
#include "present/report/bar_chart.h"
#include "present/report/blocks.h"
#include "present/report/forms.h"

namespace leakbound::reporting {
namespace {

using markup::Markup;

constexpr std::size_t kMostValuesDrawnWhole = 20;
constexpr std::size_t kCommonestValues = 8;
constexpr std::size_t kMostBranches = 3;
constexpr std::size_t kMostOutputsDrawn = 24;
constexpr std::size_t kRest = SIZE_MAX;

/// For each item its place among the `most` largest, or kRest. Items of no share have no place.
std::vector<std::size_t> places_of(const std::vector<double>& shares, std::size_t most) {
  std::vector<std::size_t> order(shares.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::ranges::greater(), [&](std::size_t i) { return shares[i]; });
  std::vector<std::size_t> places(shares.size(), kRest);
  for (std::size_t place = 0; place < std::min(most, order.size()); ++place) {
    places[order[place]] = shares[order[place]] > 0 ? place : kRest;
  }
  return places;
}

/// The named ends in order of place, then one for the rest.
template <class Namer>
std::vector<RibbonEnd> ends_of(const std::vector<std::size_t>& places, const Namer& name) {
  std::vector<RibbonEnd> ends(places.size() - std::ranges::count(places, kRest));
  for (std::size_t item = 0; item < places.size(); ++item) {
    if (places[item] != kRest) {
      ends[places[item]] = name(item);
    }
  }
  return ends;
}

class FlowFigures {
 public:
  FlowFigures(const Review& review, const Flows& flows)
      : spec_(review.spec),
        are_values_(review.claim.releases_values),
        flows_(flows),
        value_shares_(flows.values.size()),
        sources_(flows.outputs.size()) {
    for (const Flow& flow : flows.flows) {
      value_shares_[flow.value] += flow.share;
      sources_[flow.output].push_back(flow.value);
    }
  }

  /// Every value, and every output but the smallest.
  [[nodiscard]] Markup all_ribbons() const {
    const auto values = places_of(value_shares_, kMostValuesDrawnWhole);
    std::vector<double> received(flows_.outputs.size());
    for (const Flow& flow : flows_.flows) {
      received[flow.output] += flow.share;
    }
    const auto outputs = places_of(received, kMostOutputsDrawn);
    RibbonChart chart = chart_of(values);
    chart.outputs = ends_of(outputs, [&](std::size_t u) { return RibbonEnd{output_name(u)}; });
    const std::size_t others = chart.outputs.size();
    std::map<std::tuple<std::size_t, std::size_t, bool>, double> shares;
    for (const Flow& flow : flows_.flows) {
      if (values[flow.value] != kRest) {
        shares[{values[flow.value], std::min(outputs[flow.output], others), is_disguised(flow)}] +=
            flow.share;
      }
    }
    if (others < outputs.size()) {
      chart.outputs.push_back({counted(outputs.size() - others, "other"), true});
    }
    for (const auto& [key, share] : shares) {
      chart.ribbons.push_back({std::get<0>(key), std::get<1>(key), share, std::get<2>(key)});
    }
    const std::string title = "Where each value goes";
    return html_figure(title, ribbon_chart(title, chart), table_of(chart));
  }

  /// Each of the commonest values branches into its own largest outputs, so no ribbons cross.
  [[nodiscard]] Markup commonest_ribbons() const {
    const auto values = places_of(value_shares_, kCommonestValues);
    RibbonChart chart = chart_of(values);
    std::vector<std::vector<Flow>> branches(chart.values.size());
    double covered = 0;
    for (const Flow& flow : flows_.flows) {
      if (values[flow.value] != kRest) {
        branches[values[flow.value]].push_back(flow);
        covered += flow.share;
      }
    }
    for (std::size_t place = 0; place < branches.size(); ++place) {
      add_branches(chart, place, branches[place]);
    }
    const std::string title = fmt::format("Where the {} commonest values go", chart.values.size());
    return html_figure(
        title,
        ribbon_chart(title, chart) +
            note(fmt::format("These hold {} of the rows. The mechanism file has every flow.",
                             percent(covered))),
        table_of(chart));
  }

  [[nodiscard]] Markup mixing() const {
    constexpr std::array<std::pair<std::size_t, const char*>, 6> kSizes{{{1, "One value"},
                                                                         {2, "Two values"},
                                                                         {4, "3 or 4 values"},
                                                                         {9, "5 to 9 values"},
                                                                         {99, "10 to 99 values"},
                                                                         {kRest, "100 or more"}}};
    std::vector<Bar> bars;
    bars.reserve(kSizes.size());
    for (const auto& [most, label] : kSizes) {
      bars.push_back({label, 0, ""});
    }
    for (const Flow& flow : flows_.flows) {
      const auto* size = std::ranges::find_if(
          kSizes, [&](const auto& entry) { return sources_[flow.output].size() <= entry.first; });
      bars[static_cast<std::size_t>(size - kSizes.begin())].share += flow.share;
    }
    std::erase_if(bars, [](const Bar& bar) { return bar.share == 0; });
    return bar_figure("Rows, by how many true values their output can stand for", "The output has",
                      "Rows", printed(std::move(bars)));
  }

  [[nodiscard]] Markup columns() const {
    std::vector<Bar> bars;
    for (std::size_t column = 0; column < spec_.useful.size(); ++column) {
      std::vector<bool> is_exact;
      is_exact.reserve(sources_.size());
      for (const std::vector<std::uint32_t>& sources : sources_) {
        is_exact.push_back(std::ranges::all_of(sources, [&](std::uint32_t y) {
          return flows_.values[y][column] == flows_.values[sources.front()][column];
        }));
      }
      Bar& bar = bars.emplace_back(Bar{label_of({spec_.useful[column]}), 0, ""});
      for (const Flow& flow : flows_.flows) {
        const bool is_intact = are_values_ ? flows_.values[flow.value][column] ==
                                                 flows_.outputs[flow.output].cells[column]
                                           : is_exact[flow.output];
        bar.share += is_intact ? flow.share : 0;
      }
    }
    return bar_figure(are_values_ ? "Rows in which each column is unchanged"
                                  : "Rows whose output shows each column exactly",
                      "Column", "Rows", printed(std::move(bars)));
  }

 private:
  static std::vector<Bar> printed(std::vector<Bar> bars) {
    for (Bar& bar : bars) {
      bar.text = percent(std::round(bar.share * 1e9) / 1e9);
    }
    return bars;
  }

  [[nodiscard]] RibbonChart chart_of(const std::vector<std::size_t>& places) const {
    return {.values = ends_of(places,
                              [&](std::size_t y) { return RibbonEnd{label_of(flows_.values[y])}; }),
            .stressed_name = are_values_ ? "Changed" : "Mixed with other values",
            .plain_name = are_values_ ? "Unchanged" : "Released alone"};
  }

  void add_branches(RibbonChart& chart, std::size_t place, std::vector<Flow>& own) const {
    std::ranges::stable_sort(own, std::ranges::greater(), &Flow::share);
    const std::size_t named = own.size() > kMostBranches ? kMostBranches - 1 : own.size();
    std::map<bool, double> others;
    for (std::size_t branch = 0; branch < own.size(); ++branch) {
      const Flow& flow = own[branch];
      if (branch < named) {
        chart.ribbons.push_back({place, chart.outputs.size(), flow.share, is_disguised(flow)});
        chart.outputs.push_back({output_name(flow.output) + company_of(flow)});
      } else {
        others[is_disguised(flow)] += flow.share;
      }
    }
    for (const auto& [disguised, share] : others) {
      chart.ribbons.push_back({place, chart.outputs.size(), share, disguised});
    }
    if (!others.empty()) {
      chart.outputs.push_back({counted(own.size() - named, "other")});
    }
  }

  [[nodiscard]] bool is_disguised(const Flow& flow) const {
    return are_values_ ? flows_.values[flow.value] != flows_.outputs[flow.output].cells
                       : sources_[flow.output].size() > 1;
  }

  /// The chart says what a group stands for, so its code is enough.
  [[nodiscard]] std::string output_name(std::size_t u) const {
    const SeenOutput& output = flows_.outputs[u];
    const bool is_group = !are_values_ && output.cells.size() == spec_.useful.size() + 1;
    const std::string name = label_of(is_group ? Cells{output.cells.front()} : output.cells);
    return output.kept.empty() ? name : fmt::format("{} ({})", name, label_of(output.kept));
  }

  /// The other values in the flow's group.
  [[nodiscard]] std::string company_of(const Flow& flow) const {
    const std::vector<std::uint32_t>& sources = sources_[flow.output];
    if (are_values_ || sources.size() == 1) {
      return "";
    }
    const std::uint32_t other = sources[sources[0] == flow.value ? 1 : 0];
    return fmt::format(" with {}", sources.size() == 2
                                       ? label_of(flows_.values[other])
                                       : counted(sources.size() - 1, "other value"));
  }

  static PageTable table_of(const RibbonChart& chart) {
    std::map<std::pair<std::size_t, std::size_t>, double> shares;
    std::vector<double> totals(chart.values.size());
    for (const Ribbon& ribbon : chart.ribbons) {
      shares[{ribbon.value, ribbon.output}] += ribbon.share;
      totals[ribbon.value] += ribbon.share;
    }
    PageTable table{.header = {"True value", "Released", "Of all rows", "Of its rows"},
                    .word_columns = 2};
    for (const auto& [ends, share] : shares) {
      table.rows.push_back({chart.values[ends.first].label, chart.outputs[ends.second].label,
                            percent(share), percent(share / totals[ends.first])});
    }
    return table;
  }

  const MechanismSpec& spec_;
  bool are_values_;
  const Flows& flows_;
  std::vector<double> value_shares_;
  /// For each output, the values that reach it.
  std::vector<std::vector<std::uint32_t>> sources_;
};

}  // namespace

Markup flows_section(const Review& review, const Flows& flows) {
  const FlowFigures figures(review, flows);
  Markup body = paragraph(fmt::format(
      "The table has {} of {}, released as {}{}. Where a value can become several, each of its "
      "rows is drawn at random.",
      counted(flows.values.size(), "value"), named(review.spec.useful),
      counted(flows.outputs.size(), review.claim.releases_values ? "output" : "group"),
      review.spec.keep.empty() ? "" : ", counted apart beside each kept value"));
  if (review.spec.useful.size() > 1) {
    body += figures.columns();
  }
  if (flows.values.size() > kMostValuesDrawnWhole) {
    body += figures.mixing() + figures.commonest_ribbons();
  } else {
    body += figures.all_ribbons();
  }
  return section("flows", "What happens to the values", body);
}

}  // namespace leakbound::reporting
