#include "table/count/stand_ins.h"

#include <cmath>

#include "base/count_up_to.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

bool is_zero_weight(std::string_view raw) {
  return raw.find_first_of("123456789") >= raw.find_first_of("eE");
}

}  // namespace

std::optional<std::string> text_if_readable(const OpenTable& file, std::string_view raw) {
  try {
    return file.cell_text(raw);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

void StandIns::add_column(std::size_t place, const BinLimits& limits) {
  columns_.push_back({place, &limits, BinValueReader(limits.form),
                      std::vector<StandIn>(2 * limits.values.size() + 1)});
}

const StandIns::StandIn* StandIns::find(const OpenTable& file, std::string_view raw,
                                        Column& column) {
  double value = 0;
  std::optional<std::string> text;
  std::string_view unit;
  if (!column.reader.read_plain(without_outer_quotes(raw), value)) {
    text = text_if_readable(file, raw);
    const auto reading = text ? column.reader.read(*text) : std::nullopt;
    if (!reading || !std::isfinite(reading->value) || *text == column.limits->example) {
      return nullptr;
    }
    value = reading->value;
    unit = reading->unit;
  }
  const std::size_t passed = count_up_to(column.limits->values, value);
  const bool is_limit = column.limits->values[std::max<std::size_t>(passed, 1) - 1] == value;
  // Different numbers can round to one double, but a day is exact.
  if (is_limit && !column.reader.is_dated()) {
    return nullptr;
  }
  StandIn& stand_in = column.stand_ins[2 * passed - (is_limit ? 1 : 0)];
  if (stand_in.cell.size == 0) {
    stand_in = {
        {static_cast<std::uint32_t>(cells_text_.size()), static_cast<std::uint32_t>(raw.size())},
        std::string(unit)};
    cells_text_ += raw;
  }
  return stand_in.unit == unit ? &stand_in : nullptr;
}

Rows StandIns::replace(const OpenTable& file, const Rows& rows, std::size_t width) {
  cells_.assign(rows.cells.begin(), rows.cells.end());
  const auto after_rows = static_cast<std::uint32_t>(rows.text.size());
  for (Column& column : columns_) {
    for (std::size_t at = column.place; at < cells_.size(); at += width) {
      // A row of weight zero does not occur, so its way of writing a value must not spread.
      if (file.table().weight && is_zero_weight(rows.raw(cells_[at - column.place + width - 1]))) {
        continue;
      }
      if (const StandIn* found = find(file, rows.raw(cells_[at]), column)) {
        cells_[at] = {after_rows + found->cell.begin, found->cell.size};
      }
    }
  }
  text_.assign(rows.text).append(cells_text_).append(kTextPadding, '\0');
  return {.chunk = rows.chunk,
          .text = std::string_view(text_).substr(0, text_.size() - kTextPadding),
          .first_line = rows.first_line,
          .cells = cells_,
          .made_width = width,
          .origin = &rows,
          .origin_width = width};
}

}  // namespace leakbound
