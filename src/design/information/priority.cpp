#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/message.h"
#include "design/information/information.h"
#include "leakbound/error.h"
#include "methods/core/construction.h"
#include "model/columns.h"
#include "model/rounding.h"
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

void add_published_mechanisms(const Plan& plan, std::vector<Mixture>& seeds) {
  Problem problem = plan.problem;
  for (const char* method : {"efrl", "esfrl"}) {
    problem.method = method;
    try {
      if (plan.numbered.observed() && !plan.control.should_stop()) {
        seeds.push_back(
            representation_method({plan.counts, problem, plan.numbered, plan.control}).mixture);
        std::erase(seeds.back(), Sparse{});
      }
    } catch (const InputError&) {
      // The method does not apply to this problem, so there is nothing to match.
      continue;
    }
  }
}

}  // namespace

Finding find_with_priority(const Plan& plan) {
  const Problem& problem = plan.problem;
  const NumberedCounts& numbered = plan.numbered;
  Plan relaxed = plan;
  relaxed.problem.priority.clear();
  Finding plain = find_most_informative(relaxed);
  const double without = plain.mechanism.certificate().information_bits;
  plain.details["information_without_priority_bits"] = without;
  MechanismSpec claimed = plain.mechanism.spec();
  claimed.priority = problem.priority;
  if (auto mechanism = attempt(plan, std::move(claimed)).mechanism) {
    plain.mechanism = std::move(*mechanism);
    plain.remarks.notes.push_back(message(
        "priority-is-free", "The priority costs nothing: the design without it already keeps it."));
    return plain;
  }

  plan.control.report("keeping the priority", 0);
  std::vector<Mixture> seeds{rounded_mixture(plain.mechanism.spec(), numbered, false)};
  add_published_mechanisms(plan, seeds);
  Mixture& last = plan.trail.mixture;
  Control own(part_of(plan.control, last.empty() ? 1 : kResumedShare));
  if (!last.empty()) {
    seeds.push_back(std::move(last));
  }
  const Source& source = numbered.source;
  const Bound known{target_entropy(source) - std::max(plain.most_bits, without) * kNatsPerBit,
                    plain.bound_source + ", without the priority"};
  Solution found =
      solve_with_priority(source, parts_of(problem, numbered), regions_of(problem.criterion),
                          std::move(seeds), known, cell_codes(numbered), own);
  last = found.mixture;
  plan.control.report("certifying", 0);
  Mechanism mechanism = certified_mixture(plan, std::move(found.mixture));
  const double bits = mechanism.certificate().information_bits;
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
          .most_bits = bits_kept(source, found.bound.uncertainty),
          .bound_source = found.bound.source,
          .details = std::move(plain.details),
          .remarks = {.notes = std::move(notes)}};
}

}  // namespace leakbound
