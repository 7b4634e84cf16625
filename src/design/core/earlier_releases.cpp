#include "design/core/earlier_releases.h"

#include <map>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/several_bounds.h"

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

std::vector<Message> warn_of_earlier_bounds(const Problem& problem) {
  Columns secret;
  Columns given;
  for (const MechanismSpec& earlier : problem.after) {
    secret = union_of({secret, earlier.secret});
    given = union_of({given, earlier.given});
  }
  const Columns known = union_of({problem.keep, known_columns(problem)});
  std::erase_if(secret, [&](const std::string& name) { return has_column(problem.secret, name); });
  std::erase_if(given, [&](const std::string& name) { return has_column(known, name); });
  std::vector<Message> warnings;
  if (!secret.empty()) {
    warnings.push_back(message("earlier-secret-uncovered",
                               "an earlier release protected {}, and this one does not, so it may "
                               "give that away. To keep it protected, add it to {}",
                               describe_cells(secret), option("secret")));
  }
  if (!given.empty()) {
    warnings.push_back(message("earlier-reader-uncovered",
                               "an earlier release was bounded for a reader who knows {}, and this "
                               "one is not. To cover that reader, add it to {}",
                               describe_cells(given), option("given")));
  }
  return warnings;
}

}  // namespace leakbound
