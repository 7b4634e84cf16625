#include "design/kept/joined_strata.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "design/information/groups.h"
#include "model/columns.h"

namespace leakbound {

namespace {

/// Group codes run on from part to part, so that a code names one group of the whole release.
void renumber_groups(MechanismSpec& spec) {
  spec.columns[0] = unused_name("group", union_of({spec.useful, spec.keep}));
  for (std::size_t u = 0; u < spec.outputs.size(); ++u) {
    spec.outputs[u][0] = group_code(u, spec.outputs.size());
  }
}

}  // namespace

MechanismSpec joined_spec(const Problem& problem, const std::vector<KeptPart>& parts) {
  MechanismSpec spec = parts[0].design.mechanism.spec();
  const bool has_groups = spec.columns != spec.useful;
  spec.keep = problem.keep;
  spec.reads = union_of({problem.keep, spec.reads});
  spec.survey_weight = problem.survey_weight;
  spec.confidence = problem.confidence;
  spec.outputs.clear();
  spec.kernel.clear();

  std::map<Cells, std::uint32_t> numbers;
  for (const KeptPart& part : parts) {
    const MechanismSpec& own = part.design.mechanism.spec();
    // A method may certify another bound than the one that it was given.
    spec.criterion.epsilon = std::max(spec.criterion.epsilon, own.criterion.epsilon);
    if (has_groups) {
      numbers.clear();
    }
    std::vector<std::uint32_t> renumbered;
    for (const Cells& output : own.outputs) {
      const auto [entry, is_new] =
          numbers.try_emplace(output, static_cast<std::uint32_t>(spec.outputs.size()));
      if (is_new) {
        spec.outputs.push_back(output);
      }
      renumbered.push_back(entry->second);
    }
    for (KernelRow row : own.kernel) {
      row.input.insert(row.input.begin(), part.kept.begin(), part.kept.end());
      for (std::uint32_t& output : row.outputs) {
        output = renumbered[output];
      }
      spec.kernel.push_back(std::move(row));
    }
  }
  if (has_groups) {
    renumber_groups(spec);
  }
  if (spec.criterion.max_outputs) {
    spec.criterion.max_outputs = std::max(*spec.criterion.max_outputs, spec.outputs.size());
  }
  return spec;
}

std::vector<Message> joined_remarks(const Problem& problem, const std::vector<KeptPart>& parts,
                                    std::vector<Message> Remarks::*remarks) {
  constexpr std::size_t kMostShown = 6;
  std::vector<Message> in_order;
  std::map<Message, std::vector<const Cells*>> places;
  for (const KeptPart& part : parts) {
    for (const Message& remark : part.design.remarks.*remarks) {
      if (!places.contains(remark)) {
        in_order.push_back(remark);
      }
      places[remark].push_back(&part.kept);
    }
  }
  std::vector<Message> joined;
  std::size_t local = 0;
  for (const Message& remark : in_order) {
    const std::vector<const Cells*>& where = places.at(remark);
    if (where.size() == parts.size()) {
      joined.push_back(parts.size() == 1 ? remark
                                         : compose("Within each value of {}: {}",
                                                   describe_cells(problem.keep), remark));
    } else if (++local <= kMostShown) {
      joined.push_back(
          compose("Where {} is {}{}: {}", describe_cells(problem.keep), describe_cells(*where[0]),
                  where.size() > 1 ? fmt::format(", and {} more", where.size() - 1) : "", remark));
    }
  }
  if (local > kMostShown) {
    joined.push_back(message("remarks-left-off",
                             "{} more remarks on single values of {} are left off.",
                             local - kMostShown, describe_cells(problem.keep)));
  }
  return joined;
}

}  // namespace leakbound
