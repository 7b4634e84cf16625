#include <gtest/gtest.h>

#include <cmath>

#include "solver/core/maps.h"
#include "solver/regions/criterion_regions.h"
#include "solver/search/solve.h"

namespace leakbound {
namespace {

// Each input is one pair of a secret and a target value, and is equally likely.
Source source_of_pairs(std::uint32_t values) {
  Source source{std::vector<double>(values, 1.0 / values), {}, {}, {}, values};
  for (std::uint32_t x = 0; x < values * values; ++x) {
    source.mass.push_back(1.0 / (values * values));
    source.lifts.push_back({{x / values, 1.0 * values}});
    source.targets.push_back({{x % values, 1}});
  }
  return source;
}

TEST(Maps, TwoInputsAtOnePairAreSolvedAsAnyOtherSource) {
  for (const std::uint32_t values : {2U, 3U}) {
    Source source = source_of_pairs(values);
    EXPECT_TRUE(has_map_structure(source));
    // The twin differs in its last bit, so pooling does not join the two.
    source.mass.push_back(source.mass[0] /= 2);
    source.lifts.push_back({{0, std::nextafter(1.0 * values, 0)}});
    source.targets.push_back({{0, 1}});
    EXPECT_FALSE(has_map_structure(source));
    Control control({.effort = 0.01});
    const Solution solution = solve(source, regions_of({.epsilon = 0.1}), {}, control);
    // The target is independent of the secret, so all of it can be told.
    EXPECT_NEAR(uncertainty(source, solution.mixture), 0, 1e-7);
  }
}

}  // namespace
}  // namespace leakbound
