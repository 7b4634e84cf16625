#include "coding/coding_json.h"
#include "coding/recoder.h"
#include "coding/small_values.h"
#include "design/coded.h"

namespace leakbound {

Coding fit_coding(const Counts&, const CodingRules&) { return {}; }
Counts recode(const Counts& counts, const Coding&) { return counts; }
Recoder::Recoder(const Coding&, const Columns&) {}
Cells Recoder::apply(Cells cells) const { return cells; }
void validate_coding(const Coding&) {}
SmallValues find_small_values(const Counts&, const MechanismSpec&) { return {}; }
void validate_coding_rules(const Problem&) {}
CodedProblem code_problem(const Counts& counts, const Problem& problem) {
  return {counts, problem, {}};
}
void attach_coding(const CodedProblem&, Design&) {}
std::string coding_json(const Coding&) { return "{}"; }
Coding read_coding(const JsonField&) { return {}; }

}  // namespace leakbound
