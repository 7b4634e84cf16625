#include "coding/missing.h"

#include "coding/notation.h"
#include "coding/text_cursor.h"

namespace leakbound {

const Cells& usual_markers() {
  static const Cells markers = {"",    "#N/A", "-",    ".",   "<NA>", "?",  "N/A", "NA",  "NULL",
                                "NaN", "NaT",  "None", "\\N", "n/a",  "na", "nan", "null"};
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
