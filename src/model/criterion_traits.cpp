#include "model/criterion_traits.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "leakbound/error.h"

namespace leakbound {
namespace {

constexpr std::array kCriteria{
    CriterionTraits{
        .id = CriterionId::kLift,
        .name = "lift",
        .limits_rises = true,
        .limits_falls = true,
        .takes_sides = true,
        .takes_confidence = true,
        .effect = "cannot raise or lower the chance of any value of {secret} by more than a factor "
                  "of {factor}"},
    CriterionTraits{
        .id = CriterionId::kMaxLift,
        .name = "max-lift",
        .limits_rises = true,
        .takes_confidence = true,
        .effect =
            "cannot raise the chance of any value of {secret} by more than a factor of {factor}"},
    CriterionTraits{
        .id = CriterionId::kAlphaLift,
        .name = "alpha-lift",
        .takes_order = true,
        .at_infinite_order = "max-lift",
        .effect = "makes the values of {secret} at most {factor} times as likely, in a mean of "
                  "order {alpha}"},
    CriterionTraits{
        .id = CriterionId::kChi2,
        .name = "chi2",
        .effect = "cannot move the chance of any value of {secret} by more than {points}"},
    CriterionTraits{
        .id = CriterionId::kL1,
        .name = "l1",
        .takes_confidence = true,
        .loosest_epsilon = 2,
        .effect = "cannot move the chance of any value of {secret} by more than {points}"},
    CriterionTraits{
        .id = CriterionId::kWeightedL1,
        .name = "weighted-l1",
        .bounds_each_output = false,
        .needs_output_cap = true,
        .effect = "cannot move the chance of any value of {secret} by more than {points} divided "
                  "by the share of rows that get its output"},
    CriterionTraits{
        .id = CriterionId::kLdp,
        .name = "ldp",
        .limits_rises = true,
        .limits_falls = true,
        .takes_confidence = true,
        .effect = "cannot change the odds between two values of {secret} by more than a factor of "
                  "{factor}"},
    CriterionTraits{.id = CriterionId::kMi,
                    .name = "mi",
                    .unit = "bits",
                    .bounds_each_output = false,
                    .is_mean = true,
                    .takes_priority = true,
                    .effect = "reveals on average at most {epsilon} bits about {secret}"},
    CriterionTraits{.id = CriterionId::kParity,
                    .name = "parity",
                    .bounds_each_output = false,
                    .takes_confidence = true,
                    .needs_held_out_rows = true,
                    .loosest_epsilon = 1,
                    .effect = "lets no classifier make a prediction more often for one value of "
                              "{secret} than for another by more than {gap}"},
};

constexpr std::array kAliases{
    CriterionAlias{"t-closeness", "t", "l1", [](double t) { return 2 * std::min(t, 1.0); },
                   [](double epsilon) { return epsilon / 2; }, true},
    // The bound is stepped down twice, to undo the rounding of the logarithm and of its digits.
    CriterionAlias{
        "beta-likeness", "β", "max-lift",
        [](double beta) { return std::nextafter(std::nextafter(std::log1p(beta), 0), 0); },
        [](double epsilon) { return std::expm1(epsilon); }},
};

template <typename Row, std::size_t Size>
const Row* row_named(const std::array<Row, Size>& rows, std::string_view name) {
  const auto found = std::ranges::find(rows, name, &Row::name);
  return found == rows.end() ? nullptr : &*found;
}

std::string unit_of(std::string_view name) {
  const CriterionTraits* traits = find_criterion(name);
  return std::string(traits != nullptr ? traits->unit : "");
}

}  // namespace

std::span<const CriterionTraits> all_criteria() { return kCriteria; }

const CriterionTraits* find_criterion(std::string_view name) { return row_named(kCriteria, name); }

const CriterionAlias* find_alias(std::string_view name) { return row_named(kAliases, name); }

const CriterionTraits& traits_of(const Criterion& criterion) {
  const CriterionTraits* traits = find_criterion(canonical(criterion).name);
  if (traits == nullptr) {
    throw InputError("unknown criterion " + criterion.name);
  }
  return *traits;
}

const CriterionTraits& traits_of(CriterionId id) {
  return *std::ranges::find(kCriteria, id, &CriterionTraits::id);
}

bool has_trait(std::string_view name, CriterionTrait trait) {
  const CriterionTraits* traits = find_criterion(name);
  return traits != nullptr && traits->*trait;
}

std::vector<std::string> criteria_with(CriterionTrait trait) {
  std::vector<std::string> names = criterion_names();
  std::erase_if(names, [&](const std::string& name) { return !has_trait(name, trait); });
  return names;
}

std::vector<std::string> criterion_names() {
  std::vector<std::string> names;
  names.reserve(kCriteria.size() + kAliases.size());
  for (const CriterionTraits& traits : kCriteria) {
    names.emplace_back(traits.name);
  }
  for (const CriterionAlias& alias : kAliases) {
    names.emplace_back(alias.name);
  }
  return names;
}

Criterion canonical(Criterion criterion) {
  if (const CriterionAlias* alias = find_alias(criterion.name)) {
    criterion.name = alias->restated_as;
    criterion.epsilon = alias->to_epsilon(criterion.epsilon);
    for (auto& [column, own] : criterion.epsilon_of) {
      own = alias->to_epsilon(own);
    }
  }
  return criterion;
}

Criterion at_epsilon(Criterion criterion, double epsilon) {
  const auto rescale = [&](double& part) {
    if (epsilon != criterion.epsilon) {
      part = part < criterion.epsilon ? epsilon * (part / criterion.epsilon) : epsilon;
    }
  };
  for (std::optional<double>* side : {&criterion.epsilon_lower, &criterion.epsilon_upper}) {
    if (*side) {
      rescale(**side);
    }
  }
  for (auto& [column, own] : criterion.epsilon_of) {
    rescale(own);
  }
  criterion.epsilon = epsilon;
  return criterion;
}

std::string unit_suffix(std::string_view name) {
  const std::string unit = unit_of(name);
  return unit.empty() ? "" : " " + unit;
}

std::string name_with_unit(std::string_view name) {
  const std::string unit = unit_of(name);
  return std::string(name) + (unit.empty() ? "" : " (" + unit + ")");
}

}  // namespace leakbound
