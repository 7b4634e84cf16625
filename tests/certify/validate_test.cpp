#include "certify/validate.h"

#include <gtest/gtest.h>

#include <functional>
#include <limits>

#include "certify/fixtures.h"
#include "support/errors.h"

namespace leakbound {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

testing::AssertionResult refuses_criterion(const Criterion& criterion, const std::string& words) {
  return fails_with([&] { validate_criterion(criterion); }, {words});
}

/// Goes through audit(), which must never run on a malformed spec.
testing::AssertionResult refuses_edit(const std::function<void(MechanismSpec&)>& edit,
                                      const std::string& words) {
  MechanismSpec spec = spec_of(noisy_copy(kHalf));
  edit(spec);
  return fails_with([&] { audit(integer_counts({{1, 2}, {3, 4}}), spec); }, {words});
}

TEST(ValidateCriterion, RefusesEachBadParameterByName) {
  EXPECT_TRUE(refuses_criterion({.name = "t-closeness"}, "'t-closeness' is unknown"));
  EXPECT_TRUE(refuses_criterion({.epsilon = -1}, "epsilon is -1"));
  EXPECT_TRUE(refuses_criterion({.epsilon = kNan}, "epsilon is nan"));
  EXPECT_TRUE(refuses_criterion({.epsilon = kInfinity}, "epsilon is inf"));
  EXPECT_TRUE(refuses_criterion({.epsilon = 1, .epsilon_lower = 2}, "epsilon_lower is 2"));
  EXPECT_TRUE(refuses_criterion({.epsilon = 1, .epsilon_upper = kNan}, "epsilon_upper is nan"));
  EXPECT_TRUE(refuses_criterion({.name = "l1", .epsilon_upper = 0}, "only to criterion lift"));
  EXPECT_TRUE(refuses_criterion({.name = "alpha-lift"}, "needs alpha"));
  EXPECT_TRUE(refuses_criterion({.name = "alpha-lift", .alpha = 1}, "alpha is 1"));
  EXPECT_TRUE(refuses_criterion({.name = "alpha-lift", .alpha = kInfinity}, "alpha is inf"));
  EXPECT_TRUE(refuses_criterion({.alpha = 2}, "only to criterion alpha-lift"));
  EXPECT_TRUE(refuses_criterion({.name = "weighted-l1", .max_outputs = 0}, "max_outputs is 0"));
  EXPECT_TRUE(refuses_criterion({.max_outputs = 0}, "max_outputs is 0"));
}

TEST(ValidateCriterion, LeavesTheCapToTheSpec) {
  EXPECT_NO_THROW(validate_criterion({.name = "weighted-l1"}));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.criterion.name = "weighted-l1"; }, "needs max_outputs"));
}

TEST(ValidateSpec, RefusesBadRoles) {
  EXPECT_TRUE(refuses_edit([](auto& m) { m.secret = {}; }, "no secret column"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.useful = {}; }, "no useful column"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.secret = {"y"}; }, "'y' is both secret and useful"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.secret = {"s", "s"}; }, "names column 's' twice"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.target = {"t", "t"}; }, "names column 't' twice"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.reads = {"s"}; }, "reads must name the useful"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.reads = {"y", "z"}; }, "reads must name the useful"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.columns = {}; }, "columns is empty"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.columns = {"u", "u"}; }, "names column 'u' twice"));
}

TEST(ValidateSpec, RefusesABadShape) {
  EXPECT_TRUE(refuses_edit([](auto& m) { m.outputs[1] = {}; }, "outputs[1] has 0 cells"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.kernel = {}; }, "the kernel has no rows"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.kernel[1].input = {}; }, "kernel[1].input has 0"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.kernel[1].input = {"y0"}; }, "two rows for 'y0'"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.kernel[0].outputs = {0}; }, "1 outputs but 2 weights"));
  EXPECT_TRUE(refuses_edit([](auto& m) { m.kernel[0].outputs[1] = 2; }, "names output 2"));
}

TEST(ValidateSpec, RefusesWeightsThatAreNoDistribution) {
  EXPECT_TRUE(refuses_edit([](auto& m) { m.kernel[0].weights = {0, kAll}; }, "must be positive"));
  EXPECT_TRUE(refuses_edit([](auto& m) { --m.kernel[0].weights[0]; }, "sum to 4503599627370495"));
  EXPECT_TRUE(refuses_edit([](auto& m) { ++m.kernel[0].weights[0]; }, "more than 2^52"));
  // These sum to 2^52 in 64-bit arithmetic.
  const std::vector<std::uint64_t> wrapping = {~std::uint64_t{0}, kAll + 1};
  EXPECT_TRUE(refuses_edit([&](auto& m) { m.kernel[0].weights = wrapping; }, "more than 2^52"));
}

}  // namespace
}  // namespace leakbound
