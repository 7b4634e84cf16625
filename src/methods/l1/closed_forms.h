#pragma once

#include <cstddef>

#include "model/source.h"

// For a source whose inputs are the useful values. See leakbound/l1_tradeoff.h.

namespace leakbound::l1 {

/// Whether each useful value occurs with only one secret value.
bool determines_secret(const Source& source);

double strong_upper_bits(const Source& source, double epsilon);
double weighted_upper_bits(const Source& source, double epsilon, std::size_t max_outputs);
double implied_mi_bits(const Source& source, double epsilon);
double sufficient_l1(const Source& source, double leakage_bits);

}  // namespace leakbound::l1
