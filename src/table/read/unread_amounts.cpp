#include "table/read/unread_amounts.h"

#include "base/text.h"

namespace leakbound {

void UnreadAmounts::add(const FeatureColumn& column, std::string_view cell) {
  if (!column.format || category_key(cell).empty()) {
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (std::string& example = examples_[&column]; example.empty() || cell < example) {
    example = cell;
  }
}

std::vector<Message> UnreadAmounts::warnings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Message> all;
  for (const auto& [column, example] : examples_) {
    const QuantityFormat& format = column->format.value();
    all.push_back(message(
        "amounts-unread",
        "some cells of {}, such as {}, are no {} as the mechanism learned to read one{}, and were "
        "taken as missing. Write them as they were in the table that it learned from",
        in_quotes(column->name), in_quotes(example), format.kind,
        format.kind != "number"      ? ""
        : format.decimal_mark == ',' ? " (with a decimal comma)"
                                     : " (with a decimal point)"));
  }
  return all;
}

}  // namespace leakbound
