#include "coding/missing.h"

#include "base/text_cursor.h"
#include "coding/notation.h"

namespace leakbound {

const Cells& usual_markers() {
  static const Cells markers = {"",    "#N/A", "-",    ".",   "<NA>", "?",  "N/A", "NA",  "NULL",
                                "NaN", "NaT",  "None", "\\N", "n/a",  "na", "nan", "null"};
  return markers;
}

std::set<std::string> given_markers(const CodingRules& rules, const std::string& column) {
  std::set<std::string> markers;
  const auto add = [&](const Cells& cells) {
    markers.emplace();
    markers.insert(cells.begin(), cells.end());
  };
  if (rules.missing) {
    add(*rules.missing);
  }
  if (rules.missing_in.contains(column)) {
    add(rules.missing_in.at(column));
  }
  return markers;
}

MissingCells::MissingCells(const ColumnCoding& coding)
    : is_binned_(!coding.kind.empty()), texts_(coding.missing.begin(), coding.missing.end()) {
  if (!coding.missing.empty()) {
    texts_.insert(coding.missing_label);
  }
  if (coding.kind != kNumberKind) {
    return;
  }
  for (const std::string& marker : coding.missing) {
    const std::vector<Decimal> readings = readings_of(marker, coding);
    if (readings.size() == 1) {
      values_.insert(readings.front());
    }
  }
}

bool MissingCells::has_text(std::string_view cell) const {
  return texts_.contains(cell) || (is_binned_ && texts_.contains(without_padding(cell)));
}

}  // namespace leakbound
