#include "methods/methods.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/message.h"
#include "base/nearest_name.h"
#include "base/text.h"
#include "design/information.h"
#include "leakbound/error.h"
#include "methods/chi2/mechanisms.h"
#include "methods/unmet.h"
#include "model/columns.h"
#include "solver/bounds/simple_bounds.h"
#include "solver/regions/criterion_regions.h"

namespace leakbound {

namespace {

struct Method {
  std::string_view name;
  Construction (*build)(const MethodInput&);
};

constexpr std::array kMethods = {
    Method{"singular-vector", singular_vector_method},
    Method{"linear-program", linear_program_method},
    Method{"watchdog", watchdog_method},
    Method{"subset-merging", subset_merging_method},
    Method{"frl", representation_method},
    Method{"sfrl", representation_method},
    Method{"efrl", representation_method},
    Method{"esfrl", representation_method},
};

const Method& find_method(const std::string& name) {
  const auto* found = std::ranges::find(kMethods, name, &Method::name);
  if (found != kMethods.end()) {
    return *found;
  }
  std::vector<std::string> names = {"optimal"};
  for (const Method& method : kMethods) {
    names.emplace_back(method.name);
  }
  const auto nearest = nearest_name(name, names);
  throw InputError(fmt::format("unknown method {}; {}", in_quotes(name),
                               nearest ? fmt::format("did you mean {}?", in_quotes(*nearest))
                                       : fmt::format("choose from {}", fmt::join(names, ", "))));
}

[[noreturn]] void refuse(const Problem& problem, const Message& assumption) {
  throw MethodRefused(problem.method, assumption);
}

}  // namespace

std::vector<std::string> published_methods() {
  std::vector<std::string> names;
  names.reserve(kMethods.size());
  for (const Method& method : kMethods) {
    names.emplace_back(method.name);
  }
  return names;
}

void refuse_method(const MethodInput& input, const Message& assumption) {
  refuse(input.problem, assumption);
}

void validate_method(const Problem& problem) {
  if (!problem.reverse_channel.empty()) {
    if (problem.method != "singular-vector") {
      throw InputError("a reverse channel applies only to method singular-vector");
    }
    chi2::validate_reverse_channel(problem.reverse_channel);
    if (problem.as_values || !problem.keep.empty()) {
      throw InputError(
          "a reverse channel acts on two groups, so it goes with neither as-values nor kept "
          "columns");
    }
  }
  if (problem.method == "optimal") {
    return;
  }
  find_method(problem.method);
  if (problem.utility != Utility::kInformation) {
    refuse(problem, "information utility");
  }
  if (problem.survey_weight || problem.confidence) {
    refuse(problem, "one known distribution, so neither survey weights nor a confidence");
  }
}

Design design_by_method(const MethodInput& input) {
  Construction built = find_method(input.problem.method).build(input);
  Problem claimed = input.problem;
  claimed.criterion = built.criterion.value_or(claimed.criterion);
  const Source& source = input.numbered.source;
  Bound bound = simple_bound(source, region_of(claimed.criterion, 0));
  if (built.most_bits) {
    bound.improve(
        {target_entropy(source) - *built.most_bits * kNatsPerBit, "the method's own proof"});
  }
  Mechanism mechanism =
      certified_mixture(input.counts, claimed, input.numbered, std::move(built.mixture));
  const double bits = mechanism.certificate().information_bits;
  const double upper = std::max((target_entropy(source) - bound.uncertainty) / kNatsPerBit, bits);
  return {.mechanism = std::move(mechanism),
          .status = upper - bits <= kOptimalGap ? Status::kOptimal : Status::kFeasible,
          .upper_bound_bits = upper,
          .bound_source = bound.source,
          .details = std::move(built.details),
          .remarks = {std::move(built.notes), std::move(built.warnings)}};
}

}  // namespace leakbound
