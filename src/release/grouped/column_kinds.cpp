#include "release/grouped/column_kinds.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <limits>

#include "base/cell_text.h"
#include "coding/labels.h"
#include "model/columns.h"

namespace leakbound {
namespace {

/// With fewer different cells than this, only a column's name says what it is.
constexpr std::size_t kFewestTellingValues = 10;
/// From so many values on, a column that is named as an id is one, however often they repeat.
constexpr std::size_t kFewestIds = 50;
constexpr const char* kLooksLikeId = "it looks like an id";

/// In lower case: "RespId", "resp_id" and "Resp ID" all give "resp" and "id".
Cells words_of_name(const std::string& name) {
  Cells words;
  unsigned char before = ' ';
  for (const unsigned char letter : name) {
    if (std::isalpha(letter) != 0) {
      if (std::isalpha(before) == 0 || (std::islower(before) != 0 && std::isupper(letter) != 0)) {
        words.emplace_back();
      }
      words.back() += static_cast<char>(std::tolower(letter));
    }
    before = letter;
  }
  return words;
}

bool has_any(const Cells& words, std::initializer_list<std::string_view> wanted) {
  return std::ranges::any_of(wanted,
                             [&](std::string_view word) { return has_column(words, word); });
}

/// What the cells that are not missing have in common.
struct CellTraits {
  double rows = 0;
  double values = 0;
  // Of those values, how many:
  double sentences = 0;
  double email_addresses = 0;
  double whole_numbers = 0;
  double long_numbers = 0;
  double least = std::numeric_limits<double>::infinity();
  double greatest = 0;

  explicit CellTraits(const HeldColumn& column) {
    const std::vector<std::uint32_t> holders = rows_by_value(column);
    for (std::size_t value = 0; value < holders.size(); ++value) {
      const std::string_view cell = (*column.values)[value];
      if (!cell.empty() && !has_column(usual_markers(), cell)) {
        rows += holders[value];
        add(cell);
      }
    }
  }

  void add(std::string_view cell) {
    constexpr std::size_t kDigitsOfPhone = 9;
    ++values;
    sentences += std::ranges::count(cell, ' ') >= 4 ? 1 : 0;
    const std::size_t at = cell.find('@');
    email_addresses +=
        at > 0 && at != std::string_view::npos && cell.find('.', at) != std::string_view::npos ? 1
                                                                                               : 0;
    if (double number = 0; cell.find_first_not_of("0123456789") == std::string_view::npos) {
      std::from_chars(cell.data(), cell.data() + cell.size(), number);
      ++whole_numbers;
      long_numbers += cell.size() >= kDigitsOfPhone ? 1 : 0;
      least = std::min(least, number);
      greatest = std::max(greatest, number);
    }
  }

  /// Whether fewer than `holders` rows have each value, on average.
  [[nodiscard]] bool is_held_by_fewer_than(double holders) const {
    return values >= kFewestTellingValues && rows < holders * values;
  }

  /// Amounts repeat by chance, once there are enough of them for their range. Serial numbers
  /// seldom do.
  [[nodiscard]] bool are_serial_numbers() const {
    constexpr double kTellingRepeats = 4.5;
    if (whole_numbers != values || values < kFewestTellingValues) {
      return false;
    }
    const double range = greatest - least + 1;
    const double repeats_by_chance = rows + range * std::expm1(-rows / range);
    return (long_numbers == values && is_held_by_fewer_than(10)) ||
           (repeats_by_chance >= kTellingRepeats && rows - values <= repeats_by_chance / 10);
  }
};

std::optional<std::string> why_by_name(const Cells& words, const CellTraits& cells) {
  // A column such as "has_phone" names nobody.
  if (cells.values <= 2 && cells.rows > 2 * cells.values) {
    return std::nullopt;
  }
  if (words == Cells{"name"} ||
      has_any(words, {"surname", "forename", "firstname", "lastname", "fullname", "username"}) ||
      (has_column(words, "name") &&
       (has_any(words, {"first", "last", "full", "given", "family", "middle", "maiden", "nick"}) ||
        cells.is_held_by_fewer_than(5)))) {
    return "it looks like people's names";
  }
  if (has_any(words, {"email", "phone", "telephone", "mobile", "address"}) &&
      cells.is_held_by_fewer_than(5)) {
    return "it looks like contact details";
  }
  if (has_any(words, {"id", "uid", "uuid", "guid", "identifier", "ssn", "mrn", "passport", "iban",
                      "caseid", "userid", "pid", "hhid", "serial"}) &&
      (cells.is_held_by_fewer_than(10) || cells.rows == cells.values ||
       cells.values >= kFewestIds)) {
    return kLooksLikeId;
  }
  // These words also occur in the names of amounts, which repeat more.
  if (has_any({words.empty() ? "" : words.back()}, {"no", "nr", "num", "number", "respondent",
                                                    "patient", "participant", "subject", "nhs"}) &&
      cells.is_held_by_fewer_than(1.1)) {
    return kLooksLikeId;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> why_identifying(const HeldColumn& column, const ColumnScale& scale) {
  if (column.name.empty()) {
    return "it has no name, as a column of row numbers often has";
  }
  const CellTraits cells(column);
  if (auto reason = why_by_name(words_of_name(column.name), cells)) {
    return reason;
  }
  if (cells.are_serial_numbers()) {
    return kLooksLikeId;
  }
  if (scale.kind != ColumnScale::Kind::kCategories) {
    return std::nullopt;
  }
  if (2 * cells.email_addresses > cells.values) {
    return "it looks like contact details";
  }
  if (2 * cells.sentences > cells.values && cells.is_held_by_fewer_than(5)) {
    return "it looks like free text";
  }
  if (cells.is_held_by_fewer_than(2)) {
    return "most of its cells are unique text, as names, ids and free text are";
  }
  return std::nullopt;
}

bool repeats_people(const HeldColumn& column, const ColumnScale& scale) {
  const CellTraits cells(column);
  return why_identifying(column, scale) == kLooksLikeId && cells.values < cells.rows &&
         cells.rows == static_cast<double>(column.rows()) &&
         !has_any(words_of_name(column.name),
                  {"household", "hh", "hhid", "home", "family", "site", "school", "class", "clinic",
                   "hospital", "store", "area", "cluster", "psu"});
}

bool looks_like_personal_detail(const HeldColumn& column) {
  return has_any(words_of_name(column.name),
                 {"postcode", "postal", "zip", "zipcode", "dob", "birthdate", "birth", "birthday",
                  "born", "lat", "latitude", "lon", "lng", "longitude"}) &&
         CellTraits(column).is_held_by_fewer_than(5);
}

bool looks_like_survey_weight(const HeldColumn& column, const ColumnScale& scale,
                              const Columns& others) {
  const auto measures_bodies = [](const std::string& name) {
    return has_any(words_of_name(name), {"height", "bmi"});
  };
  const Cells words = words_of_name(column.name);
  const auto names_a_weight = [](const std::string& word) {
    return word == "wt" || word.ends_with("wgt") || word.ends_with("weight") || word == "weights";
  };
  return scale.kind == ColumnScale::Kind::kNumbers && std::ranges::any_of(words, names_a_weight) &&
         !has_any(words, {"kg", "g", "lb", "lbs", "body", "birth", "birthweight", "bodyweight"}) &&
         (words != Cells{"weight"} || std::ranges::none_of(others, measures_bodies));
}

}  // namespace leakbound
