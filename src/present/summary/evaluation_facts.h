#pragma once

#include <optional>
#include <string>

#include "audit/evaluate/evaluation.h"
#include "present/summary/summary.h"

namespace leakbound {

/// "0.512 (0.505 to 0.519)"
std::string with_interval(const Measured& measured);

/// The attack on a person's own row and the error in tables, in a line each.
void describe_attack_briefly(Summary& summary, const Evaluation& found);

/// Every figure. `known` and `target` are as they were named.
void describe_evaluation(Summary& summary, const Evaluation& found, const Columns& known,
                         const std::optional<std::string>& target);

inline constexpr const char* kAttackIsNoProof =
    "An attack is a floor, and no proof: a better one may exist, and a few people can be exposed "
    "while the AUC stays near 0.5, which is chance.";

}  // namespace leakbound
