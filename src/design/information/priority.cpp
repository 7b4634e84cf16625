#include "design/information/priority.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/message.h"
#include "design/core/trail.h"
#include "design/information/information.h"
#include "leakbound/error.h"
#include "methods/core/construction.h"
#include "model/columns.h"
#include "solver/core/control.h"
#include "solver/priority/solve_priority.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {
namespace {

std::vector<std::uint32_t> numbered_part(const Problem& problem, const NumberedCounts& numbered,
                                         const Columns& part) {
  const auto positions = find_columns(problem.secret, part);
  std::map<Cells, std::uint32_t> numbers;
  std::vector<std::uint32_t> part_of;
  part_of.reserve(numbered.secret_values.size());
  for (const Cells& secret : numbered.secret_values) {
    part_of.push_back(numbers.try_emplace(pick(secret, positions), numbers.size()).first->second);
  }
  return part_of;
}

SecretParts parts_of(const Problem& problem, const NumberedCounts& numbered) {
  Columns others = problem.secret;
  std::erase_if(others,
                [&](const std::string& name) { return has_column(problem.priority, name); });
  return {numbered_part(problem, numbered, problem.priority),
          numbered_part(problem, numbered, others)};
}

// A designed kernel has one row for each input, in order.
Mixture mixture_of(const MechanismSpec& spec, const Source& source) {
  Mixture mixture(spec.outputs.size());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    const KernelRow& row = spec.kernel[x];
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      const double share = static_cast<double>(row.weights[i]) / kKernelDenominator;
      mixture[row.outputs[i]].push_back({x, share * source.mass[x]});
    }
  }
  return mixture;
}

void add_published_mechanisms(const Counts& counts, Problem problem, const NumberedCounts& numbered,
                              Control& control, std::vector<Mixture>& seeds) {
  for (const char* method : {"efrl", "esfrl"}) {
    problem.method = method;
    try {
      if (numbered.observed() && !control.should_stop()) {
        seeds.push_back(representation_method({counts, problem, numbered, control}).mixture);
        std::erase(seeds.back(), Sparse{});
      }
    } catch (const InputError&) {
      // The method does not apply to this problem, so there is nothing to match.
      continue;
    }
  }
}

}  // namespace

Design design_with_priority(const Counts& counts, const Problem& problem,
                            const NumberedCounts& numbered, Control& control, Trail& trail) {
  Problem relaxed = problem;
  relaxed.priority.clear();
  Design plain = design_for_information(counts, relaxed, numbered, control, trail);
  MechanismSpec claimed = plain.mechanism.spec();
  claimed.priority = problem.priority;
  try {
    plain.mechanism = Mechanism::certify(counts, claimed);
    plain.details["information_without_priority_bits"] =
        plain.mechanism.certificate().information_bits;
    plain.remarks.notes.push_back(message(
        "priority-is-free", "The priority costs nothing: the design without it already keeps it."));
    return plain;
  } catch (const BoundError&) {
    control.report("keeping the priority", 0);
  }

  const Source& source = numbered.source;
  std::vector<Mixture> seeds{mixture_of(claimed, source)};
  add_published_mechanisms(counts, problem, numbered, control, seeds);
  Control own(part_of(control, trail.mixture.empty() ? 1 : kResumedShare));
  if (!trail.mixture.empty()) {
    seeds.push_back(std::move(trail.mixture));
  }
  const double entropy = target_entropy(source);
  const Bound known{entropy - plain.upper_bound_bits * kNatsPerBit,
                    plain.bound_source + ", without the priority"};
  Solution found =
      solve_with_priority(source, parts_of(problem, numbered), regions_of(problem.criterion),
                          std::move(seeds), known, cell_codes(numbered), own);
  trail.mixture = found.mixture;
  control.report("certifying", 0);
  Mechanism mechanism = certified_mixture(counts, problem, numbered, std::move(found.mixture));
  const double bits = mechanism.certificate().information_bits;
  const double upper = std::max((entropy - found.bound.uncertainty) / kNatsPerBit, bits);
  const double without = plain.mechanism.certificate().information_bits;
  std::vector<Message> notes{message(
      "priority-both-ways",
      "The design may keep the priority by telling more about the rest of the secret than it "
      "otherwise would, as well as less about the prioritised part.")};
  if (without - bits > kOptimalGap) {
    notes.push_back(
        with_code("priority-cost",
                  fmt::format("The priority costs {:.3g} bits: the design without it keeps {:.4g}.",
                              without - bits, without)));
  }
  return {.mechanism = std::move(mechanism),
          .status = upper - bits <= kOptimalGap ? Status::kOptimal : Status::kFeasible,
          .upper_bound_bits = upper,
          .bound_source = found.bound.source,
          .details = {{"information_without_priority_bits", without}},
          .remarks = {.notes = std::move(notes)}};
}

}  // namespace leakbound
