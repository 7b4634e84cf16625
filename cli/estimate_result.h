#pragma once

#include <string>
#include <vector>

#include "json_object.h"
#include "leakbound/estimate.h"

namespace leakbound::cli {

std::string describe_estimate(const Estimate& result, const Codebook& book, double confidence);
std::vector<std::string> estimate_warnings(const Estimate& result, const Codebook& book);
JsonObject estimate_fields(const Estimate& result, const Codebook& book, double confidence);

}  // namespace leakbound::cli
