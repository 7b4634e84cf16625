#pragma once

#include <optional>
#include <string>

#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// The same columns, with each tuple's count multiplied, exactly, by its cell in `column`. Throws
/// InputError for a cell that is no weight.
Counts survey_weighted(const Counts& counts, const std::string& column);

/// Whether every survey weight is zero, so that the weighted population has no one from these rows.
bool is_weightless(const Counts& counts, const std::string& column);

/// Throws InputError unless `confidence` is a probability, and one can be given for `criterion`.
void validate_confidence(double confidence, const Criterion& criterion);

// These take coded counts and a valid spec that has a confidence. It may have kept columns.

/// Why the bound cannot be certified for the population behind `counts`, or nothing when it can.
std::optional<std::string> population_excess(const Counts& counts, const MechanismSpec& spec);

/// Whether a population within the bound could give, by chance, a sample with this one's excess.
bool is_within_sampling_noise(const Counts& counts, const MechanismSpec& spec);

}  // namespace leakbound
