#include "certify/validate.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <set>

#include "base/text.h"
#include "certify/joint.h"
#include "coding/encoder.h"
#include "coding/recoder.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "model/conflicts.h"
#include "model/criterion_traits.h"
#include "model/several_bounds.h"

namespace leakbound {
namespace {

void validate_bound(std::string_view field, double value) {
  if (!std::isfinite(value) || value < 0) {
    throw InputError(fmt::format("{} is {}; it must be a finite number, 0 or more", field, value));
  }
}

void require_criterion(const Criterion& criterion, std::string_view field, CriterionTrait trait) {
  if (!has_trait(criterion.name, trait)) {
    throw InputError(fmt::format("{} applies only to criterion {}, not to {}", field,
                                 fmt::join(criteria_with(trait), " or "), criterion.name));
  }
}

void validate_side(const Criterion& criterion, std::string_view field, std::optional<double> side) {
  if (!side) {
    return;
  }
  require_criterion(criterion, field, &CriterionTraits::takes_sides);
  validate_bound(field, *side);
  if (*side > criterion.epsilon) {
    throw InputError(
        fmt::format("{} is {}; it must not exceed epsilon, {}", field, *side, criterion.epsilon));
  }
}

void validate_reads(const MechanismSpec& spec) {
  const std::set<std::string> reads = distinct_names("reads", spec.reads);
  std::set<std::string> allowed(spec.useful.begin(), spec.useful.end());
  allowed.insert(spec.keep.begin(), spec.keep.end());
  if (reads == allowed) {
    return;
  }
  allowed.insert(spec.secret.begin(), spec.secret.end());
  if (reads != allowed) {
    throw InputError(
        "reads must name the useful columns and any kept ones, and for observed access all the "
        "secret ones too");
  }
}

void validate_population_fields(const MechanismSpec& spec) {
  if (spec.confidence &&
      (std::isnan(*spec.confidence) || *spec.confidence <= 0 || *spec.confidence >= 1)) {
    throw InputError(
        fmt::format("confidence is {}; it must lie between 0 and 1", *spec.confidence));
  }
  if (spec.survey_weight && has_column(union_of({spec.secret, spec.useful}), *spec.survey_weight)) {
    throw InputError(fmt::format("the survey weight {} is also secret or useful",
                                 in_quotes(*spec.survey_weight)));
  }
}

void validate_outputs(const MechanismSpec& spec) {
  if (distinct_names("columns", spec.columns).empty()) {
    throw InputError("columns is empty; a mechanism must release at least one");
  }
  for (const std::string& name : spec.keep) {
    if (has_column(spec.columns, name)) {
      throw InputError(fmt::format("columns names {}, which is a kept column", in_quotes(name)));
    }
  }
  for (std::size_t u = 0; u < spec.outputs.size(); ++u) {
    if (spec.outputs[u].size() != spec.columns.size()) {
      throw InputError(fmt::format("outputs[{}] has {} cells, but columns names {}", u,
                                   spec.outputs[u].size(), spec.columns.size()));
    }
  }
}

void validate_row(const MechanismSpec& spec, const KernelRow& row) {
  const auto fault = [&](const std::string& what) {
    return InputError(fmt::format("the kernel row for {} {}", describe_cells(row.input), what));
  };
  if (row.outputs.size() != row.weights.size()) {
    throw fault(
        fmt::format("has {} outputs but {} weights", row.outputs.size(), row.weights.size()));
  }
  for (const std::uint32_t output : row.outputs) {
    if (output >= spec.outputs.size()) {
      throw fault(fmt::format("names output {}, but there are {} outputs, numbered from 0", output,
                              spec.outputs.size()));
    }
  }
  std::uint64_t sum = 0;
  for (const std::uint64_t weight : row.weights) {
    if (weight == 0) {
      throw fault("has a weight of 0; weights must be positive");
    }
    // Compared before adding, or huge weights could wrap round to the right sum.
    if (weight > kKernelDenominator - sum) {
      throw fault(fmt::format("has weights that sum to more than 2^52 = {}", kKernelDenominator));
    }
    sum += weight;
  }
  if (sum != kKernelDenominator) {
    throw fault(
        fmt::format("has weights that sum to {}, not to 2^52 = {}", sum, kKernelDenominator));
  }
}

void validate_kernel(const MechanismSpec& spec) {
  if (spec.kernel.empty()) {
    throw InputError("the kernel has no rows");
  }
  certify::Alphabet inputs = certify::Alphabet::of_width(spec.reads.size());
  for (std::size_t x = 0; x < spec.kernel.size(); ++x) {
    const KernelRow& row = spec.kernel[x];
    if (row.input.size() != spec.reads.size()) {
      throw InputError(fmt::format("kernel[{}].input has {} cells, but reads names {}", x,
                                   row.input.size(), spec.reads.size()));
    }
    if (inputs.add(row.input) != x) {
      throw InputError("the kernel has two rows for " + describe_cells(row.input));
    }
    validate_row(spec, row);
  }
}

void validate_learned(const MechanismSpec& spec) {
  const detail::Learned& learned = *spec.learned;
  if (spec.useful != Columns{learned.cell_column}) {
    throw InputError("a learned mechanism must read its cells");
  }
  validate_roles(spec.secret, learned.encoder.names(), {});
}

}  // namespace

void validate_criterion(const Criterion& criterion) {
  if (find_criterion(criterion.name) == nullptr) {
    std::vector<std::string> names = criterion_names();
    names.resize(all_criteria().size());  // A mechanism cannot carry an alias.
    throw InputError(fmt::format("criterion {} is unknown; the criteria are {}",
                                 in_quotes(criterion.name), fmt::join(names, ", ")));
  }
  validate_bound("epsilon", criterion.epsilon);
  validate_side(criterion, "epsilon_lower", criterion.epsilon_lower);
  validate_side(criterion, "epsilon_upper", criterion.epsilon_upper);

  if (criterion.alpha) {
    require_criterion(criterion, "alpha", &CriterionTraits::takes_order);
    if (!std::isfinite(*criterion.alpha) || *criterion.alpha <= 1) {
      throw InputError(
          fmt::format("alpha is {}; it must be a finite number above 1", *criterion.alpha));
    }
  } else if (traits_of(criterion).takes_order) {
    throw InputError("criterion " + criterion.name + " needs alpha, a number above 1");
  }

  if (criterion.max_outputs == 0U) {
    throw InputError("max_outputs is 0; it must be 1 or more");
  }
  for (const auto& [column, own] : criterion.epsilon_of) {
    validate_bound("the epsilon of " + in_quotes(column), own);
    if (own > criterion.epsilon) {
      throw InputError(fmt::format("the epsilon of {} is {}; it must not exceed epsilon, {}",
                                   in_quotes(column), own, criterion.epsilon));
    }
  }
}

void validate_several_bounds(const MechanismSpec& roles) {
  for (const std::string& name : distinct_names("given", roles.given)) {
    for (const auto& [role, columns] :
         {std::pair{"secret", &roles.secret}, {"useful", &roles.useful}, {"kept", &roles.keep}}) {
      if (has_column(*columns, name)) {
        throw InputError(fmt::format("column {} is both given and {}", in_quotes(name), role));
      }
    }
  }
  for (const auto& [column, own] : roles.criterion.epsilon_of) {
    if (!roles.separately) {
      throw InputError(message("option-needs-another", "{} needs {}", option("epsilon-of"),
                               option("separately")));
    }
    if (!has_column(roles.secret, column)) {
      throw InputError(message("bad-value", "{} names {}, which is not a secret column",
                               option("epsilon-of"), in_quotes(column)));
    }
  }
  if (roles.after.size() > kMostEarlierReleases) {
    throw InputError(fmt::format("there are {} earlier releases, and the limit is {}",
                                 roles.after.size(), kMostEarlierReleases));
  }
  for (const MechanismSpec& earlier : roles.after) {
    if (earlier.learned) {
      throw InputError(message("after-learned",
                               "{} cannot name a learned mechanism, since the counts of a design "
                               "do not hold the rows that its trees read",
                               option("after")));
    }
    validate_spec(earlier);
    for (const std::string& name : earlier.keep) {
      if (has_column(roles.secret, name)) {
        throw InputError(
            fmt::format("an earlier release published the secret {} unchanged", in_quotes(name)));
      }
      if (has_column(roles.useful, name)) {
        throw InputError(message("earlier-published-useful",
                                 "an earlier release published {} unchanged, so no mechanism can "
                                 "hide it any longer. To publish it again, name it in {}",
                                 in_quotes(name), option("keep")));
      }
    }
  }
}

void validate_priority(const Columns& priority, const Columns& secret, const Criterion& criterion) {
  if (priority.empty()) {
    return;
  }
  for (const std::string& name : distinct_names("priority", priority)) {
    if (!has_column(secret, name)) {
      throw InputError(
          fmt::format("the priority names {}, which is not a secret column", in_quotes(name)));
    }
  }
  if (priority.size() == secret.size()) {
    throw InputError("the priority names the whole secret; name only its more private part");
  }
  require_criterion(criterion, "a priority", &CriterionTraits::takes_priority);
}

void validate_spec(const MechanismSpec& spec) {
  validate_roles(spec.secret, spec.useful, spec.keep);
  validate_coding(spec.coding);
  distinct_names("target", spec.target);
  validate_criterion(spec.criterion);
  if (traits_of(spec.criterion).needs_output_cap && !spec.criterion.max_outputs) {
    throw InputError("criterion " + spec.criterion.name +
                     " needs max_outputs; without a cap it bounds nothing");
  }
  validate_priority(spec.priority, spec.secret, spec.criterion);
  refuse_conflicts(spec);
  validate_several_bounds(spec);
  for (const MechanismSpec& earlier : spec.after) {
    if (!earlier.coding.empty() || !earlier.after.empty()) {
      throw InputError(
          "an earlier mechanism must leave its coding and its own earlier ones to this one");
    }
  }
  validate_population_fields(spec);
  if (spec.learned) {
    validate_learned(spec);
  }
  validate_reads(spec);
  validate_outputs(spec);
  validate_kernel(spec);
}

}  // namespace leakbound
