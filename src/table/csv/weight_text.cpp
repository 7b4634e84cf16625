#include "table/csv/weight_text.h"

#include "base/cell_text.h"
#include "base/message.h"
#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

}  // namespace

std::optional<char> decimal_mark_in(std::string_view number) {
  const std::size_t last = number.find_last_of(".,");
  if (last == std::string_view::npos) {
    return std::nullopt;
  }
  const char mark = number[last];
  if (!is_grouped(number, mark)) {
    return mark;
  }
  return number.find(mark) < last ? std::optional(other_mark(mark)) : std::nullopt;
}

std::optional<char> detect_decimal_mark(Sample rows, std::size_t column, char separator) {
  bool has_comma = false;
  for (const SampleRow& row : rows) {
    if (const auto mark = decimal_mark_in(row.cell(column))) {
      return mark;
    }
    has_comma = has_comma || row.cell(column).find(',') != std::string_view::npos;
  }
  return separator == ';' || has_comma ? std::nullopt : std::optional('.');
}

std::string plain_weight(std::string_view text, std::optional<char> mark) {
  const auto hint = [] {
    return message("decimal-mark-of-weights", "give {} or comma",
                   option("weight-decimal", "point"));
  };
  if (!mark) {
    mark = decimal_mark_in(text);
  }
  if (!mark && text.find_first_of(".,") != std::string_view::npos) {
    throw InputError(
        compose("the weight {} may have decimals or thousands; {}", in_quotes(text), hint()));
  }
  const char decimal = mark.value_or('.');
  std::string whole(text.substr(0, text.find(decimal)));
  const std::string_view rest = text.substr(whole.size());
  for (const char between : {other_mark(decimal), ' ', '\''}) {
    if (is_grouped(whole, between)) {
      std::erase(whole, between);
    }
  }
  if ((whole + std::string(rest)).find(other_mark(decimal)) != std::string_view::npos) {
    throw InputError(compose("the weight {} is not a number with a decimal {}; correct it, or {}",
                             in_quotes(text), decimal == '.' ? "point" : "comma", hint()));
  }
  return rest.empty() ? whole : whole + '.' + std::string(rest.substr(1));
}

}  // namespace leakbound
