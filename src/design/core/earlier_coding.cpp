#include "design/core/earlier_coding.h"

#include <map>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"

namespace leakbound {

std::vector<Message> take_earlier_coding(std::vector<MechanismSpec>& earlier,
                                         const Problem& problem, Coding& coding) {
  // A column that is read as it stands has an empty coding here.
  Coding settled = coding;
  for (MechanismSpec& spec : earlier) {
    Coding own = std::exchange(spec.coding, {});
    for (const std::string& name : spec.reads) {
      if (settled.try_emplace(name, own[name]).first->second != own[name]) {
        throw InputError(message(
            "earlier-coded-otherwise",
            "an earlier release read column {} with other bins, pools or missing values, and "
            "releases can be bounded together only if they read it alike. Give no rule for that "
            "column, or copy it under another name and use the copy",
            in_quotes(name)));
      }
    }
  }
  std::vector<Message> notes;
  const Columns own =
      union_of({problem.secret, problem.useful, problem.target, problem.keep, problem.given});
  for (const auto& [name, column] : settled) {
    if (column != ColumnCoding() && coding.try_emplace(name, column).second &&
        has_column(own, name)) {
      notes.push_back(
          message("coded-as-earlier", "{} is coded as in the earlier release.", in_quotes(name)));
    }
  }
  return notes;
}

}  // namespace leakbound
