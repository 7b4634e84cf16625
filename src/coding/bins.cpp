#include "coding/bins.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/message.h"
#include "base/text.h"
#include "coding/dates.h"
#include "coding/labels.h"
#include "coding/notation.h"
#include "coding/numbers.h"
#include "coding/open_end.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

// Where to cut a column, going by the weight of its values.

using WeightedValues = std::map<Decimal, Weight>;

/// Cut i lies just before value i, and has the weight `below[i]` under it.
class QuantileCuts {
 public:
  /// For `bins` bins of nearly equal weight, or for one to each value if there are fewer.
  QuantileCuts(const std::vector<double>& below, std::size_t bins)
      : below_(below),
        cuts_{0, below.size() - 1},
        decides_a_cut_(below.size() - 1, bins >= below.size()) {
    bins = std::min(bins, decides_a_cut_.size());
    for (std::size_t bin = 1; bin < bins; ++bin) {
      const double goal = below.back() * static_cast<double>(bin) / static_cast<double>(bins);
      cuts_.insert(nearest_cut(0, decides_a_cut_.size(), goal));
    }
    // A very common value swallows several quantiles. The other values get the bins that it frees.
    while (cuts_.size() <= bins) {
      split_a_bin();
    }
  }

  /// With the two ends.
  [[nodiscard]] const std::set<std::size_t>& cuts() const { return cuts_; }
  /// For each value, whether a goal fell within its weight. All do when they are fewer than the
  /// bins.
  [[nodiscard]] const std::vector<bool>& decides_a_cut() const { return decides_a_cut_; }

 private:
  /// The cut after `first` and before `last` whose weight is nearest `goal`.
  std::size_t nearest_cut(std::size_t first, std::size_t last, double goal) {
    const double* const start = below_.data();
    const auto above = static_cast<std::size_t>(
        std::lower_bound(start + first + 1, start + last - 1, goal) - start);
    decides_a_cut_[below_[above] < goal ? above : above - 1] = true;
    return above > first + 1 && goal - below_[above - 1] <= below_[above] - goal ? above - 1
                                                                                 : above;
  }

  /// Adds the cut whose lighter side is heaviest. Some bin must have two values.
  void split_a_bin() {
    std::size_t best = 0;
    double best_side = -1;
    for (auto end = std::next(cuts_.begin()); end != cuts_.end(); ++end) {
      const std::size_t first = *std::prev(end);
      if (*end - first < 2) {
        decides_a_cut_[first] = true;
        continue;
      }
      const std::size_t cut = nearest_cut(first, *end, (below_[first] + below_[*end]) / 2);
      const double side = std::min(below_[cut] - below_[first], below_[*end] - below_[cut]);
      if (side > best_side) {
        best = cut;
        best_side = side;
      }
    }
    cuts_.insert(best);
  }

  const std::vector<double>& below_;
  std::set<std::size_t> cuts_;
  std::vector<bool> decides_a_cut_;
};

/// With `rounded`, an edge is the roundest number that cuts there, and so not someone's own value
/// where there is a choice.
std::vector<Decimal> quantile_edges(const WeightedValues& values, std::size_t bins, bool rounded) {
  std::vector<const Decimal*> sorted;
  std::vector<double> below{0};
  Weight sum;
  for (const auto& [value, weight] : values) {
    sorted.push_back(&value);
    below.push_back((sum += weight).to_double());
  }
  const QuantileCuts cuts(below, bins);
  std::vector<Decimal> edges;
  for (const std::size_t cut : cuts.cuts()) {
    if (cut > 0 && cut < sorted.size()) {
      edges.push_back(rounded ? roundest_between(*sorted[cut - 1], *sorted[cut]) : *sorted[cut]);
    }
  }
  return edges;
}

/// Drops edges until each bin has `fewest` rows, or one is left. The weights must be whole.
std::vector<Decimal> without_thin_bins(const std::vector<Decimal>& edges,
                                       const WeightedValues& values, std::uint64_t fewest) {
  std::vector<std::uint64_t> rows(edges.size() + 1);
  for (const auto& [value, weight] : values) {
    const auto bin = std::upper_bound(edges.begin(), edges.end(), value) - edges.begin();
    rows[static_cast<std::size_t>(bin)] += *weight.count();
  }
  std::vector<Decimal> kept;
  std::uint64_t open_rows = rows.front();
  for (std::size_t edge = 0; edge < edges.size(); ++edge) {
    if (open_rows >= fewest) {
      kept.push_back(edges[edge]);
      open_rows = 0;
    }
    open_rows += rows[edge + 1];
  }
  if (open_rows < fewest && !kept.empty()) {
    kept.pop_back();
  }
  return kept;
}

bool is_number(const std::string& text) { return read_number(text, '.') || read_number(text, ','); }
bool is_date(const std::string& text) { return read_date(text, "dmy") || read_date(text, "mdy"); }

[[noreturn]] void refuse(const std::string& column, const Message& fault) {
  throw InputError(
      message("cannot-bin", "column {} cannot be binned: {}", in_quotes(column), fault));
}

/// 20240131 is a number, unless something says that it is a date.
bool holds_dates(const Cells& cells, const BinRule& rule, const CodingRules& rules) {
  if (rule.width ? read_span(*rule.width).has_value()
                 : !std::ranges::all_of(rule.edges, is_number)) {
    return true;
  }
  const auto is_packed_date = [](const std::string& cell) {
    return cell.size() == 8 && is_date(cell);
  };
  return are_mostly_dates(cells) || (rules.date_order == "ymd" && !cells.empty() &&
                                     std::ranges::all_of(cells, is_packed_date));
}

/// An edge or a width. It may use either decimal mark, whichever the column has.
Decimal read_given(const std::string& column, const std::string& text, const ColumnCoding& coding) {
  const bool is_year = coding.kind == kDateKind && text.size() == 4;
  std::vector<Decimal> readings = readings_of(is_year ? text + "-01" : text,
                                              {.kind = coding.kind, .decimal_mark = kUnknownMark});
  if (readings.size() == 2 && coding.kind == kDateKind) {
    readings = readings_of(text, coding);
  } else if (readings.size() == 2 && coding.decimal_mark != ',' &&
             text.find(',') == std::string::npos) {
    readings.pop_back();
  }
  if (readings.size() == 2) {
    const bool is_dated = coding.kind == kDateKind;
    refuse(column,
           fmt::format("{} can mean {} or {}; write it {}", in_quotes(text),
                       plain_text(readings[0], coding.kind), plain_text(readings[1], coding.kind),
                       is_dated ? "year first" : "with no thousands mark, or one more decimal"));
  }
  if (readings.empty()) {
    refuse(column,
           fmt::format("it holds {0}s, and {1} is not a {0}", coding.kind, in_quotes(text)));
  }
  return readings.front();
}

std::vector<Decimal> given_edges(const std::string& column, const Cells& texts,
                                 const ColumnCoding& coding) {
  std::vector<Decimal> edges;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    edges.push_back(read_given(column, texts[i], coding));
    if (i > 0 && !(edges[i - 1] < edges[i])) {
      refuse(column, fmt::format("its edges must rise, but {} follows {}", in_quotes(texts[i]),
                                 in_quotes(texts[i - 1])));
    }
  }
  return edges;
}

/// Only edges with a value on each side, so that no later value finds its end bin empty.
std::vector<Decimal> even_edges(const std::string& column, const std::string& width,
                                const WeightedValues& values, const ColumnCoding& coding) {
  const Decimal& low = values.begin()->first;
  const Decimal& high = values.rbegin()->first;
  std::optional<std::vector<Decimal>> edges;
  if (coding.kind == kNumberKind) {
    edges = multiples_between(low, high, read_given(column, width, coding), kMostBins - 1);
  } else if (!read_span(width)) {
    refuse(column, fmt::format("it holds dates, so its width must be a span such as 7d, 1w, 6m, 1q "
                               "or 5y, not {}",
                               in_quotes(width)));
  } else if (const auto days =
                 span_starts(static_cast<Day>(low.to_double()), static_cast<Day>(high.to_double()),
                             *read_span(width), kMostBins - 1)) {
    edges.emplace(days->begin(), days->end());
  }
  if (!edges) {
    refuse(column, compose("it runs from {} to {}, so a width of {} makes more than {} bins; widen "
                           "them, or use {}",
                           in_quotes(plain_text(low, coding.kind)),
                           in_quotes(plain_text(high, coding.kind)), in_quotes(width), kMostBins,
                           option("quantiles")));
  }
  return *edges;
}

std::vector<Decimal> edges_by_rule(const std::string& column, const BinRule& rule,
                                   const WeightedValues& values, const ColumnCoding& coding) {
  if (!rule.edges.empty()) {
    return given_edges(column, rule.edges, coding);
  }
  if (values.empty()) {
    refuse(column, "it holds no number or date, only missing values or the labels of other bins");
  }
  return rule.width ? even_edges(column, *rule.width, values, coding)
                    : quantile_edges(values, *rule.quantiles, coding.kind == kNumberKind);
}

void drop_edges_inside(const std::vector<OpenEnd>& ends, const ColumnCoding& coding,
                       std::vector<Decimal>& edges) {
  for (const OpenEnd& end : ends) {
    const Decimal limit = readings_of(end.limit, coding).front();
    std::erase_if(edges, [&](const Decimal& edge) { return end.is_cut_by(edge, limit); });
  }
}

/// Whether the cell is a number, a date or an open end, or ought to be.
bool stands_for_a_value(const std::string& cell, const MissingCells& markers) {
  // An infinity lies in an end bin wherever the edges are.
  return !markers.has_text(cell) && infinite_sign(cell) == 0 && !looks_like_bin_label(cell);
}

ColumnCoding with_markers(const CodingRules& rules, const std::string& column) {
  std::set<std::string> markers = given_markers(rules, column);
  markers.insert(usual_markers().begin(), usual_markers().end());
  return {.kind = std::string(kNumberKind),
          .missing = {markers.begin(), markers.end()},
          .missing_label = word_label(kMissingWord)};
}

}  // namespace

void validate_bin_rule(const std::string& column, const BinRule& rule) {
  if ((rule.edges.empty() ? 0 : 1) + (rule.width ? 1 : 0) + (rule.quantiles ? 1 : 0) != 1) {
    refuse(column, "give it just one of edges, a width and a number of quantiles");
  }
  if (rule.edges.size() >= kMostBins || rule.quantiles.value_or(2) > kMostBins ||
      rule.quantiles.value_or(2) < 2) {
    refuse(column, fmt::format("the number of bins must be from 2 to {}", kMostBins));
  }
  for (const std::string& edge : rule.edges) {
    if (!is_number(edge) && !is_date(edge)) {
      refuse(column, fmt::format("the edge {} is no number or date. The first and last bins are "
                                 "open, and need no outer edge",
                                 in_quotes(edge)));
    }
  }
  if (rule.width && !read_span(*rule.width)) {
    const auto widths =
        readings_of(*rule.width, {.kind = std::string(kNumberKind), .decimal_mark = kUnknownMark});
    if (widths.empty() || !(Decimal() < widths.front())) {
      refuse(column, fmt::format("the width {} must be a number above 0, or for dates a span such "
                                 "as 7d, 1w, 6m, 1q or 5y",
                                 in_quotes(*rule.width)));
    }
  }
}

ColumnCoding unsettled_bins(const std::string& column, const Cells& cells,
                            const CodingRules& rules) {
  ColumnCoding coding = with_markers(rules, column);
  const MissingCells markers(coding);
  Cells values;
  for (const std::string& cell : cells) {
    if (stands_for_a_value(cell, markers)) {
      const auto end = read_open_end(cell);
      values.push_back(end ? end->limit : cell);
    }
  }
  const bool dated = holds_dates(values, rules.bins.at(column), rules);
  coding.kind = dated ? kDateKind : kNumberKind;
  coding.decimal_mark = dated ? kUnknownMark : rules.decimal_mark.value_or(kUnknownMark);
  coding.date_order = dated ? rules.date_order.value_or("") : "";
  return coding;
}

std::vector<double> edges_between(const std::string& column, const BinRule& rule,
                                  const ColumnCoding& form, double low, double high) {
  WeightedValues ends;
  for (const double end : {low, high}) {
    ends[read_number(fmt::format("{}", end), '.').value().value];
  }
  std::vector<double> edges;
  for (const Decimal& edge : edges_by_rule(column, rule, ends, form)) {
    edges.push_back(edge.to_double());
  }
  return edges;
}

std::vector<bool> values_deciding_quantiles(const std::vector<double>& below, std::size_t bins) {
  return QuantileCuts(below, bins).decides_a_cut();
}

ColumnCoding fit_bins(const Counts& counts, const CodingRules& rules) {
  const std::string& column = counts.columns().front();
  const BinRule& rule = rules.bins.at(column);
  Cells cells;
  Cells earlier_labels;
  std::vector<OpenEnd> ends;
  std::vector<const Weight*> weights;
  const MissingCells markers(with_markers(rules, column));
  for (const auto& [row, weight] : counts) {
    if (stands_for_a_value(row.front(), markers)) {
      cells.push_back(row.front());
      weights.push_back(&weight);
    } else if (looks_like_bin_label(row.front()) && !markers.has_text(row.front())) {
      earlier_labels.push_back(row.front());
    }
  }
  ColumnCoding coding = unsettled_bins(column, cells, rules);
  for (std::string& cell : cells) {
    // An open end counts at its limit.
    if (const auto end = read_open_end(cell)) {
      cell = ends.emplace_back(*end).limit;
    }
  }
  settle_notation(column, cells, coding);

  WeightedValues values;
  const MissingCells missing(coding);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Decimal value = readings_of(cells[i], coding).front();
    if (!missing.has_value(value)) {
      values[value] += *weights[i];
    }
  }
  std::vector<Decimal> edges = edges_by_rule(column, rule, values, coding);
  // Edges that the user gave stay, and the recoder refuses an open end that they cut.
  if (rule.edges.empty()) {
    drop_edges_inside(ends, coding, edges);
  }
  if (rules.pool_below.contains(column)) {
    edges = without_thin_bins(edges, values, rules.pool_below.at(column));
  }
  for (const Decimal& edge : edges) {
    coding.edges.push_back(plain_text(edge, coding.kind));
  }
  coding.labels = bin_labels(coding.edges);
  for (const std::string& label : earlier_labels) {
    if (std::ranges::find(coding.labels, label) == coding.labels.end()) {
      refuse(column, fmt::format("it is binned already, and {} is not one of the new bins",
                                 in_quotes(label)));
    }
  }
  return coding;
}

}  // namespace leakbound
