#include "coding/notation.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "coding/dates.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

/// A decimal mark for numbers, or else an order for dates.
struct Notation {
  char mark = kUnknownMark;
  std::string_view order{};

  [[nodiscard]] std::optional<Decimal> read(std::string_view cell) const {
    if (mark != kUnknownMark) {
      auto number = read_number(cell, mark);
      return number ? std::optional(std::move(number->value)) : std::nullopt;
    }
    const auto day = read_date(cell, order);
    return day ? std::optional(Decimal(*day)) : std::nullopt;
  }

  [[nodiscard]] std::string name() const {
    if (mark != kUnknownMark) {
      return mark == '.' ? "a decimal point" : "a decimal comma";
    }
    if (order == "ymd") {
      return "the year first";
    }
    return order == "dmy" ? "the day first" : "the month first";
  }
};

std::array<Notation, 2> rivals(std::string_view kind) {
  if (kind == kDateKind) {
    return {Notation{.order = "dmy"}, Notation{.order = "mdy"}};
  }
  return {Notation{'.'}, Notation{','}};
}

std::optional<Notation> known_notation(const ColumnCoding& coding) {
  if (coding.kind == kDateKind) {
    return coding.date_order.empty() ? std::nullopt
                                     : std::optional(Notation{.order = coding.date_order});
  }
  return coding.decimal_mark == kUnknownMark ? std::nullopt
                                             : std::optional(Notation{coding.decimal_mark});
}

bool is_readable(std::string_view cell, std::string_view kind) {
  return std::ranges::any_of(rivals(kind),
                             [&](const Notation& rival) { return rival.read(cell).has_value(); });
}

/// Takes the notation that some cell needs.
void detect_notation(const std::string& column, const Cells& cells, ColumnCoding& coding) {
  const auto [first, second] = rivals(coding.kind);
  const auto needing = [&](const Notation& one, const Notation& other) {
    return std::ranges::find_if(
        cells, [&](const std::string& cell) { return !other.read(cell) && one.read(cell); });
  };
  const auto for_first = needing(first, second);
  const auto for_second = needing(second, first);
  if (for_first != cells.end() && for_second != cells.end()) {
    throw InputError(
        fmt::format("column {} holds {}, with {}, and {}, with {}; write all its cells in one way",
                    in_quotes(column), in_quotes(*for_first), first.name(), in_quotes(*for_second),
                    second.name()));
  }
  if (for_first != cells.end() || for_second != cells.end()) {
    const Notation found = for_first != cells.end() ? first : second;
    coding.decimal_mark = found.mark;
    coding.date_order = found.order;
  }
}

/// 5% beside 0.05, or dollars beside euros, lie on no one scale. Zero is the same on all.
void require_one_unit(const std::string& column, const Cells& cells, char mark) {
  const std::string* example = nullptr;
  std::string_view unit;
  for (const std::string& cell : cells) {
    const WrittenNumber number = *read_number(cell, mark == kUnknownMark ? '.' : mark);
    if (number.value == Decimal()) {
      continue;
    }
    if (example != nullptr && number.unit != unit) {
      throw InputError(
          fmt::format("column {} holds {} and {}, whose units differ; write all its cells in one",
                      in_quotes(column), in_quotes(*example), in_quotes(cell)));
    }
    example = &cell;
    unit = number.unit;
  }
}

}  // namespace

std::vector<Decimal> readings_of(std::string_view cell, const ColumnCoding& coding) {
  std::vector<Decimal> readings;
  const auto add = [&](const Notation& notation) {
    auto value = notation.read(cell);
    if (value && (readings.empty() || readings.front() != *value)) {
      readings.push_back(std::move(*value));
    }
  };
  if (const auto known = known_notation(coding)) {
    add(*known);
  } else {
    std::ranges::for_each(rivals(coding.kind), add);
  }
  return readings;
}

std::string plain_text(const Decimal& value, std::string_view kind) {
  return kind == kDateKind ? iso_date(static_cast<Day>(value.to_double())) : value.to_string();
}

bool are_mostly_dates(const Cells& cells) {
  std::ptrdiff_t lead = 0;
  for (const std::string& cell : cells) {
    if (is_readable(cell, kNumberKind)) {
      --lead;
    } else if (is_readable(cell, kDateKind) || has_short_year(cell)) {
      ++lead;
    }
  }
  return lead > 0;
}

void settle_notation(const std::string& column, const Cells& cells, ColumnCoding& coding) {
  if (!known_notation(coding)) {
    detect_notation(column, cells, coding);
  }
  for (const std::string& cell : cells) {
    const std::size_t readings = readings_of(cell, coding).size();
    if (readings == 1) {
      continue;
    }
    Message way_out =
        compose("correct it, or name it with {} if it means no value", option("missing"));
    if (is_readable(cell, coding.kind)) {
      way_out = compose("give {}", settling_options(coding.kind));
    } else if (coding.kind == kDateKind && has_short_year(cell)) {
      way_out = "save the table with four-digit years";
    }
    throw InputError(
        message("unreadable-cell", "{}; {}", describe_unreadable(column, cell, coding), way_out));
  }
  if (coding.kind == kNumberKind) {
    require_one_unit(column, cells, coding.decimal_mark);
  }
}

std::string describe_unreadable(const std::string& column, std::string_view cell,
                                const ColumnCoding& coding) {
  const std::vector<Decimal> readings = readings_of(cell, coding);
  std::string fault = "is not a " + coding.kind;
  if (readings.size() == 2) {
    fault = fmt::format("can mean {} or {}", plain_text(readings[0], coding.kind),
                        plain_text(readings[1], coding.kind));
  } else if (const auto known = known_notation(coding); known && is_readable(cell, coding.kind)) {
    fault += " with " + known->name();
  } else if (coding.kind == kDateKind && has_short_year(cell)) {
    fault = "does not say its century";
  }
  return fmt::format("the binned column {} holds {}, which {}", in_quotes(column), in_quotes(cell),
                     fault);
}

Message settling_options(std::string_view kind) {
  return kind == kDateKind
             ? compose("{} or {}", option("date-order", "dmy"), option("date-order", "mdy"))
             : compose("{} or {}", option("decimal-mark", "point"),
                       option("decimal-mark", "comma"));
}

}  // namespace leakbound
