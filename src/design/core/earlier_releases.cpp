#include "design/core/earlier_releases.h"

#include <map>
#include <utility>

#include "base/text.h"
#include "coding/rules.h"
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

std::vector<Message> compare_with_earlier(const Counts& counts, const Problem& problem,
                                          const std::vector<MechanismFile>& earlier) {
  std::vector<Message> warnings;
  for (const auto& [spec, stored] : earlier) {
    if (!stored) {
      continue;
    }
    Columns secret = spec.secret;
    std::erase_if(secret, [&](const std::string& name) {
      // A secret that is binned here or there has other cells, though the people are the same.
      return !has_column(counts.columns(), name) || spec.coding.contains(name) ||
             !fit_columns(counts, problem.coding, {name}).empty();
    });
    const Columns compared = union_of({spec.reads, secret});
    if (recode(counts.select(compared), spec.coding) == stored->select(compared)) {
      continue;
    }
    const Message finding =
        compose("this table has other counts of {} than an earlier mechanism was designed on",
                describe_cells(compared));
    if (const auto again = std::ranges::find_first_of(problem.useful, spec.useful);
        again != problem.useful.end()) {
      throw InputError(
          message("earlier-table-differs",
                  "{}, so its column {} may not be the one that was released then. Keep that "
                  "column as it was, and give the one to release now another name",
                  finding, in_quotes(*again)));
    }
    warnings.push_back(message(
        "earlier-table-differs",
        "{}. The bound on the releases together holds only if these are the cells that the earlier "
        "release read. If any have changed since, design again with the cells as they were",
        finding));
  }
  return warnings;
}

std::vector<Message> warn_of_earlier_bounds(const Problem& problem) {
  Columns secret;
  Columns given;
  Columns combined;
  for (const MechanismSpec& earlier : earlier_releases(problem.after)) {
    secret = union_of({secret, earlier.secret});
  }
  for (const MechanismSpec& earlier : problem.after) {
    given = union_of({given, earlier.given});
    combined = earlier.secret.size() > 1 && !earlier.separately ? earlier.secret : combined;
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
  if (problem.separately && !combined.empty()) {
    warnings.push_back(
        message("earlier-secret-uncovered",
                "an earlier release protected the combinations of {}, and this one does not, so it "
                "may give them away. To keep them protected, leave out {}",
                describe_cells(combined), option("separately")));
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
