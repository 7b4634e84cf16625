#include "coding/recoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "coding/labels.h"
#include "coding/notation.h"
#include "coding/numbers.h"
#include "coding/open_end.h"
#include "leakbound/error.h"
#include "model/lookalikes.h"

namespace leakbound {
namespace {

void require(bool condition, const std::string& column, std::string_view rule) {
  if (!condition) {
    throw InputError(fmt::format("the coding of column {} is wrong: {}", in_quotes(column), rule));
  }
}

std::vector<Decimal> stored_edges(const std::string& column, const ColumnCoding& coding) {
  const ColumnCoding plain{.kind = coding.kind, .decimal_mark = '.', .date_order = "ymd"};
  std::vector<Decimal> edges;
  for (const std::string& text : coding.edges) {
    const std::vector<Decimal> value = readings_of(text, plain);
    require(!value.empty() && plain_text(value.front(), coding.kind) == text, column,
            "each edge must be a plain decimal or an ISO date, as its kind says");
    require(edges.empty() || edges.back() < value.front(), column, "its edges must rise");
    edges.push_back(value.front());
  }
  return edges;
}

void validate_column(const std::string& column, const ColumnCoding& coding) {
  if (coding.kind.empty()) {
    require(coding.edges.empty() && coding.labels.empty(), column, "bins need a kind");
  } else {
    require(coding.kind == kNumberKind || coding.kind == kDateKind, column,
            "its kind must be number or date");
    stored_edges(column, coding);
    require(coding.labels == bin_labels(coding.edges), column,
            "its labels must be those of its edges");
    require(coding.pooled.empty(), column, "bins are merged, not pooled");
    require(coding.merged.empty(), column, "bins need no merged values");
  }
  const char mark = coding.decimal_mark;
  require(mark == '.' || mark == ',' || mark == kUnknownMark, column,
          "its decimal mark must be a point or a comma");
  const std::string& order = coding.date_order;
  require(order.empty() || order == "ymd" || order == "dmy" || order == "mdy", column,
          "its date order must be ymd, dmy or mdy");
  require(coding.missing.empty() ? coding.missing_label.empty()
                                 : is_word_label(coding.missing_label, kMissingWord),
          column, "missing values need a label such as (missing), and the label needs them");
  require(coding.pooled.empty() ? coding.pooled_label.empty()
                                : is_word_label(coding.pooled_label, kPooledWord),
          column, "pooled values need a label such as (other), and the label needs them");
}

}  // namespace

class Recoder::Column {
 public:
  Column(std::string name, const ColumnCoding& coding)
      : name_(std::move(name)),
        coding_(coding),
        missing_(coding),
        edges_(stored_edges(name_, coding)),
        labels_(coding.labels.begin(), coding.labels.end()),
        pooled_(coding.pooled.begin(), coding.pooled.end()) {
    if (!pooled_.empty()) {
      labels_.insert(coding.pooled_label);
    }
    for (const std::string& value : coding.merged) {
      require(merged_.try_emplace(standard_form(value), value).second, name_,
              "no two merged values may look alike");
    }
  }

  [[nodiscard]] const std::string& category_of(const std::string& cell) const {
    if (const auto label = labels_.find(cell); label != labels_.end()) {
      return *label;
    }
    if (missing_.has_text(cell)) {
      return coding_.missing_label;
    }
    if (coding_.kind.empty()) {
      return category_without_bins(cell);
    }
    if (const int sign = infinite_sign(cell); sign != 0) {
      return sign < 0 ? coding_.labels.front() : coding_.labels.back();
    }
    const std::vector<Decimal> readings = readings_of(cell, coding_);
    if (readings.empty()) {
      if (const std::string* label = label_of_open_end(cell)) {
        return *label;
      }
      throw InputError(describe_unreadable(name_, cell, coding_) +
                       "; correct it, or design again on a table that has it");
    }
    const std::string& label = label_of(readings.front());
    if (label != label_of(readings.back())) {
      throw InputError(message("unreadable-cell", "{}; design again with {}",
                               describe_unreadable(name_, cell, coding_),
                               settling_options(coding_.kind)));
    }
    return label;
  }

 private:
  [[nodiscard]] const std::string& category_without_bins(const std::string& cell) const {
    const auto found = merged_.empty() ? merged_.end() : merged_.find(standard_form(cell));
    const std::string& value = found == merged_.end() ? cell : found->second;
    if (missing_.has_text(value)) {
      return coding_.missing_label;
    }
    return pooled_.contains(value) ? coding_.pooled_label : value;
  }

  /// Null for a cell that is none.
  [[nodiscard]] const std::string* label_of_open_end(const std::string& cell) const {
    const auto end = coding_.kind == kNumberKind ? read_open_end(cell) : std::nullopt;
    const std::vector<Decimal> limits =
        end ? readings_of(end->limit, coding_) : std::vector<Decimal>();
    if (!end || limits.size() != 1) {
      return nullptr;
    }
    for (const Decimal& edge : edges_) {
      if (end->is_cut_by(edge, limits.front())) {
        throw InputError(
            fmt::format("the binned column {} holds {}, which could lie on either side of the edge "
                        "{}; choose edges that leave it in one bin",
                        in_quotes(name_), in_quotes(cell), edge.to_string()));
      }
    }
    return end->is_above ? &coding_.labels.back() : &coding_.labels.front();
  }

  [[nodiscard]] const std::string& label_of(const Decimal& value) const {
    const auto bin = std::upper_bound(edges_.begin(), edges_.end(), value) - edges_.begin();
    return missing_.has_value(value) ? coding_.missing_label
                                     : coding_.labels[static_cast<std::size_t>(bin)];
  }

  std::string name_;
  ColumnCoding coding_;
  MissingCells missing_;
  std::vector<Decimal> edges_;
  std::set<std::string> labels_;
  std::set<std::string> pooled_;
  std::map<std::string, std::string> merged_;  // By standard form.
};

Recoder::Recoder(const Coding& coding, const Columns& columns) : columns_(columns.size()) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (const auto found = coding.find(columns[i]); found != coding.end()) {
      validate_column(columns[i], found->second);
      columns_[i] = std::make_shared<const Column>(columns[i], found->second);
    }
  }
}

Cells Recoder::apply(Cells cells) const {
  for (std::size_t i = 0; i < std::min(cells.size(), columns_.size()); ++i) {
    if (columns_[i]) {
      cells[i] = columns_[i]->category_of(cells[i]);
    }
  }
  return cells;
}

void validate_coding(const Coding& coding) {
  for (const auto& [column, column_coding] : coding) {
    validate_column(column, column_coding);
  }
}

Counts recode(const Counts& counts, const Coding& coding) {
  if (coding.empty()) {
    return counts;
  }
  const Recoder recoder(coding, counts.columns());
  Counts coded(counts.columns());
  for (const auto& [cells, weight] : counts) {
    coded.add(recoder.apply(cells), weight);
  }
  return coded;
}

}  // namespace leakbound
