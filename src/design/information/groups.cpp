#include "design/information/groups.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "coding/labels.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/rounding.h"

namespace leakbound {
namespace {

bool same_posterior(const Sparse& a, const Sparse& b) {
  const double ratio = sum(a) / sum(b);
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](Entry i, Entry j) {
    return i.index == j.index && std::abs(i.value - ratio * j.value) <= 1e-12 * i.value;
  });
}

}  // namespace

Mixture in_group_order(Mixture mixture, bool join_equal) {
  std::erase(mixture, Sparse{});
  const auto by_inputs = [](const Sparse& a, const Sparse& b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end(),
                                        [](Entry i, Entry j) { return i.index < j.index; });
  };
  std::stable_sort(mixture.begin(), mixture.end(), by_inputs);
  Mixture groups;
  std::size_t first_alike = 0;
  for (Sparse& output : mixture) {
    if (!groups.empty() && by_inputs(groups.back(), output)) {
      first_alike = groups.size();
    }
    const auto twin = std::find_if(
        groups.begin() + static_cast<std::ptrdiff_t>(first_alike), groups.end(),
        [&](const Sparse& group) { return join_equal && same_posterior(group, output); });
    if (twin == groups.end()) {
      groups.push_back(std::move(output));
    } else {
      *twin = added(std::move(*twin), output);
    }
  }
  return groups;
}

std::string group_code(std::size_t group, std::size_t groups) {
  return fmt::format("g{:0{}}", group + 1, std::max<std::size_t>(std::to_string(groups).size(), 2));
}

MechanismSpec group_spec(const Problem& problem, const NumberedCounts& numbered,
                         const Mixture& mixture) {
  std::vector<std::set<std::string_view>> real_values(problem.useful.size());
  for (const Cells& value : numbered.useful_values) {
    for (std::size_t column = 0; column < value.size(); ++column) {
      real_values[column].insert(value[column]);
    }
  }
  std::vector<Cells> outputs;
  for (const Sparse& output : mixture) {
    Cells cells{group_code(outputs.size(), mixture.size())};
    for (std::size_t column = 0; column < problem.useful.size(); ++column) {
      // In byte order, since any order by likelihood would reveal what each value says about the
      // secret.
      std::set<std::string_view> values;
      for (const Entry& entry : output) {
        values.insert(numbered.useful_values[numbered.useful_of[entry.index]][column]);
      }
      cells.push_back(group_label(values, real_values[column]));
    }
    outputs.push_back(std::move(cells));
  }
  return rounded_spec(problem, numbered, mixture,
                      union_of({{unused_name("group", problem.useful)}, problem.useful}),
                      std::move(outputs));
}

Mixture drawn_values(const NumberedCounts& numbered, const Mixture& mixture) {
  constexpr double kMostEntries = 2e7;
  double entries = 0;
  for (const Sparse& output : mixture) {
    entries += std::pow(static_cast<double>(output.size()), 2);
  }
  if (entries > kMostEntries) {
    throw InputError(fmt::format(
        "releasing these groups as values would need {:.0f} kernel entries, and the limit is "
        "{:.0f}; release the groups, or bin the useful columns",
        entries, kMostEntries));
  }
  Mixture values(numbered.useful_values.size());
  for (const Sparse& output : mixture) {
    for (const auto& [x, share] : normalised(output)) {
      const Sparse drawn = scaled(output, share);
      Sparse& value = values[numbered.useful_of[x]];
      value.insert(value.end(), drawn.begin(), drawn.end());
    }
  }
  for (Sparse& value : values) {
    value = compacted(std::move(value));
  }
  return values;
}

}  // namespace leakbound
