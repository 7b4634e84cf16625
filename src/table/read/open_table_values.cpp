// Opening a table that comes from Arrow, and reading cells as a mechanism spells them.

#include <algorithm>
#include <utility>

#include "base/cell_text.h"
#include "base/message.h"
#include "base/text.h"
#include "coding/encoder.h"
#include "leakbound/arrow.h"
#include "leakbound/error.h"
#include "table/read/open_table.h"
#include "table/read/respelling.h"
#include "table/read/unread_amounts.h"

namespace leakbound {

void OpenTable::describe_source() {
  for (const auto& [setting, is_given] :
       {std::pair(option("sep"), table_.separator.has_value()),
        std::pair(option("no-header"), !table_.header),
        std::pair(option("encoding"), table_.encoding.has_value()),
        std::pair(option("skip"), table_.skip_lines.has_value()),
        std::pair(option("skip-after-header"), table_.skip_after_header > 0),
        std::pair(option("skip-last"), table_.skip_last > 0),
        std::pair(option("quote"), table_.quote != Quoting::kDoubled),
        std::pair(option("row-names"), table_.row_names.has_value()),
        std::pair(option("empty-rows", "skip"), !table_.keep_empty_rows.value_or(true))}) {
    if (is_given) {
      refuse(
          message("option-only-for-csv", "is not a CSV file, so {} does not apply to it", setting));
    }
  }
  const Columns names = table_.source->columns();
  check_width(names.size());
  for (const std::string& given : names) {
    const std::string name = is_utf8(given) ? given : printable(given);
    layout_.columns.push_back(table_.exact_text ? name : tidied(name));
  }
  if (layout_.columns.empty()) {
    refuse("has no columns");
  }
  shape_.columns = shape_.cells = layout_.columns.size();
  rename_columns();
  decimal_mark_ = table_.decimal_mark.value_or('.');
}

void OpenTable::learn_known_values() {
  std::map<std::size_t, Cells> by_position;
  for (const auto& [name, values] : table_.internal.known_values) {
    for (const std::size_t position : answering_to(name)) {
      Cells& known = by_position[position];
      known.insert(known.end(), values.begin(), values.end());
    }
  }
  for (const auto& [position, known] : by_position) {
    respellings_.emplace(position, std::make_shared<const Respelling>(known));
  }
}

void OpenTable::add_cell_columns() {
  for (const std::shared_ptr<const detail::Learned>& learned : table_.internal.learned) {
    if (!has({learned->cell_column})) {
      cell_columns_.push_back(
          {learned, find(learned->encoder.names()), std::make_shared<UnreadAmounts>()});
      layout_.columns.push_back(learned->cell_column);
    }
  }
}

bool OpenTable::is_named(std::size_t position, const std::string& name) const {
  const std::vector<std::size_t> positions = answering_to(name);
  return std::ranges::find(positions, position) != positions.end();
}

bool OpenTable::has_decimal_comma(std::size_t position) const {
  for (const auto& weight : {table_.weight, table_.survey_weight}) {
    if (weight && is_named(position, *weight)) {
      return decimal_mark_ == ',';
    }
  }
  return std::ranges::any_of(table_.internal.decimal_comma_columns,
                             [&](const std::string& name) { return is_named(position, name); });
}

std::string OpenTable::value_in(std::size_t position, std::string_view raw) const {
  const auto found = respellings_.find(position);
  return found == respellings_.end() ? cell_text(raw) : found->second->apply(cell_text(raw));
}

void OpenTable::check_respellings() const {
  for (const auto& entry : respellings_) {
    const Respelling& respelling = *entry.second;
    const bool is_category = std::ranges::none_of(
        table_.not_categories, [&](const auto& name) { return is_named(entry.first, name); });
    if (const auto pair = is_category ? respelling.clash() : std::nullopt) {
      const bool numbers = meaning_of(pair->first).value().kind == Meaning::Kind::kNumber;
      throw InputError(message(
          "lookalike-values",
          "{}: column {} has {} beside {}, and the mechanism knows only one of these ways to write "
          "that value; write them alike, or give {} to tell them apart",
          input_name(table_.path), in_quotes(layout_.columns[entry.first]), in_quotes(pair->first),
          in_quotes(pair->second), option(numbers ? "numbers" : "spellings", "keep")));
    }
    // In a file the user sees the cells, and may not expect them to change.
    if (!table_.source && respelling.changed_any()) {
      findings().respelled_cells = true;
    }
  }
}

}  // namespace leakbound
