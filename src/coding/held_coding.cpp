#include "coding/held_coding.h"

#include "coding/labels.h"
#include "coding/recoder.h"
#include "coding/rules.h"

namespace leakbound {

bool has_rule(const CodingRules& rules, const std::string& column) {
  return rules.bins.contains(column) || rules.pool_below.contains(column) ||
         rules.merge_spellings || rules.merge_numbers || !given_markers(rules, column).empty();
}

void code_column(const CodingRules& rules, HeldColumn& column, Coding& coding) {
  if (has_rule(rules, column.name)) {
    coding.merge(fit_columns(count_rows({&column, 1}), rules, {column.name}));
    column = recoded(column, coding);
  }
}

HeldColumn recoded(const HeldColumn& column, const Coding& coding) {
  const Recoder recoder(coding, {column.name});
  return make_column(column.name, *column.values, column.codes, [&](std::string_view cell) {
    return recoder.apply({std::string(cell)}).front();
  });
}

}  // namespace leakbound
