#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "certify/fixtures.h"

namespace leakbound {
namespace {

constexpr double kHuge = std::numeric_limits<double>::max();

Counts fair_bit() { return integer_counts({{1, 0}, {0, 1}}); }

bool holds(const Counts& counts, const IntegerMatrix& kernel, const Criterion& criterion) {
  return audit(counts, spec_of(kernel, criterion)).holds;
}

double below(double value) { return std::nextafter(value, 0.0); }

TEST(Verdict, TurnsAtTheLastUnitOfWeight) {
  struct Edge {
    std::string name;
    double epsilon;
    double alpha;
    std::uint64_t last_inside;
  };
  // Each criterion's closed form for a noisy copy of a fair bit, bisected in 80-digit decimals.
  const std::vector<Edge> edges = {
      {"lift", 0.1, 0, 2466086898021681},
      {"max-lift", 0.1, 0, 2488623667413097},
      {"alpha-lift", 0.1, 2, 3311349414740195},
      {"alpha-lift", 0.1, 2.3, 3189798908700624},
      {"alpha-lift", 0.1, 5000, 2488968687823246},
      {"chi2", 0.1, 0, 2476979795053772},
      {"l1", 0.1, 0, 2476979795053772},
      {"weighted-l1", 0.1, 0, 2702159776422297},
      {"ldp", 0.1, 0, 2364296073107419},
      {"mi", 0.1, 0, 3080375017025628},
      {"lift", 0, 0, 2251799815937047},
      {"max-lift", 0, 0, 2251799815937047},
      {"alpha-lift", 0, 2, 2251900517234400},
      {"alpha-lift", 0, 2.3, 2251888136540612},
      {"alpha-lift", 0, 5000, 2251801237992122},
      {"chi2", 0, 0, 2251799815937047},
      {"l1", 0, 0, 2251799815937047},
      {"weighted-l1", 0, 0, 2251799818188847},
      {"ldp", 0, 0, 2251799814811147},
      {"mi", 0, 0, 2251883654889403},
  };
  for (const Edge& edge : edges) {
    SCOPED_TRACE(testing::Message() << edge.name << " " << edge.epsilon << " " << edge.alpha);
    const Criterion criterion = criterion_of(edge.name, edge.epsilon, edge.alpha);
    const Audit inside = audit(fair_bit(), spec_of(noisy_copy(edge.last_inside), criterion));
    EXPECT_TRUE(inside.holds);
    EXPECT_FALSE(holds(fair_bit(), noisy_copy(edge.last_inside + 1), criterion));

    const double limit = std::max(edge.epsilon, 1e-9);
    EXPECT_LE(inside.disclosure.leakage.at(edge.name), limit);
    EXPECT_NEAR(inside.disclosure.leakage.at(edge.name), limit, 1e-15);
  }
}

TEST(Verdict, ReadsEpsilonAsTheDecimalThatWasTyped) {
  // Both measures are exactly 0.3 here, and the double nearest to 0.3 lies below it.
  const Counts exactly = integer_counts({{13, 7}, {7, 13}});
  // Here they are 1e-18 above 0.1, and the double nearest to 0.1 lies further above it.
  const std::uint64_t big = 100'000'000'000'000'000;
  const Counts barely_above =
      integer_counts({{11 * big + 1, 9 * big - 1}, {9 * big - 1, 11 * big + 1}});
  for (const char* name : {"l1", "chi2"}) {
    EXPECT_TRUE(holds(exactly, noisy_copy(kAll), criterion_of(name, 0.3))) << name;
    EXPECT_FALSE(holds(exactly, noisy_copy(kAll), criterion_of(name, below(0.3)))) << name;
    EXPECT_FALSE(holds(barely_above, noisy_copy(kAll), criterion_of(name, 0.1))) << name;
  }
}

TEST(Verdict, AcceptsAWholeBitThatIsMetExactly) {
  EXPECT_TRUE(holds(fair_bit(), noisy_copy(kAll), criterion_of("mi", 1)));
  EXPECT_FALSE(holds(fair_bit(), noisy_copy(kAll), criterion_of("mi", below(1))));
}

TEST(Verdict, SeesAFractionalWeightFarBeyondADouble) {
  const auto table = [](const std::string& weight) {
    Counts counts({"s", "y"});
    counts.add({"s0", "y0"}, Weight::parse(weight));
    counts.add({"s0", "y1"}, Weight::parse("0.175"));
    counts.add({"s1", "y0"}, Weight::parse("0.175"));
    counts.add({"s1", "y1"}, Weight::parse(weight));
    return counts;
  };
  for (const char* name : {"l1", "chi2"}) {
    EXPECT_TRUE(holds(table("0.325"), noisy_copy(kAll), criterion_of(name, 0.3)));
    EXPECT_FALSE(holds(table("0.325" + std::string(80, '0') + "1"), noisy_copy(kAll),
                       criterion_of(name, 0.3)));
  }
}

TEST(Verdict, CountsAZeroCellHoweverRareTheOutput) {
  // u1 comes once in 2^53 rows, and only from s0.
  const IntegerMatrix kernel = {{kAll - 1, 1}, {kAll, 0}};
  for (const char* name : {"lift", "ldp"}) {
    const Audit result = audit(fair_bit(), spec_of(kernel, criterion_of(name, kHuge)));
    EXPECT_FALSE(result.holds);
    EXPECT_EQ(result.failing_outputs, std::vector<std::uint32_t>{1});
    EXPECT_TRUE(std::isinf(result.disclosure.leakage.at(name)));
  }
  for (const char* name : {"l1", "chi2"}) {
    EXPECT_TRUE(holds(fair_bit(), kernel, criterion_of(name, 1)));
    EXPECT_FALSE(holds(fair_bit(), kernel, criterion_of(name, below(1))));
  }
  EXPECT_TRUE(holds(fair_bit(), kernel, criterion_of("max-lift", 0.6932)));
  EXPECT_FALSE(holds(fair_bit(), kernel, criterion_of("max-lift", 0.6931)));
}

TEST(Verdict, BoundsEachSideOfLiftOnItsOwn) {
  // The lifts are 1.5 and 0.5, whose logarithms are 0.4055 and -0.6931.
  const IntegerMatrix kernel = noisy_copy(3 * kQuarter);
  EXPECT_TRUE(holds(fair_bit(), kernel, {.epsilon = 0.7, .epsilon_upper = 0.41}));
  EXPECT_FALSE(holds(fair_bit(), kernel, {.epsilon = 0.7, .epsilon_upper = 0.4}));
  EXPECT_TRUE(holds(fair_bit(), kernel, {.epsilon = 5, .epsilon_lower = 0.7}));
  EXPECT_FALSE(holds(fair_bit(), kernel, {.epsilon = 5, .epsilon_lower = 0.69}));
  EXPECT_TRUE(holds(fair_bit(), noisy_copy(kHalf + 1), {.epsilon = 1, .epsilon_lower = 0}));
}

TEST(Verdict, EnforcesTheCapOfWeightedL1) {
  // Splitting an output lowers its weighted leakage and hides nothing.
  const IntegerMatrix split = {{kHalf, kHalf, 0, 0}, {0, 0, kHalf, kHalf}};
  Criterion criterion{.name = "weighted-l1", .epsilon = 0.25, .max_outputs = 4};
  EXPECT_TRUE(holds(fair_bit(), split, criterion));
  criterion.max_outputs = 3;
  EXPECT_FALSE(holds(fair_bit(), split, criterion));
}

TEST(Verdict, TreatsOutputsWithEqualCellsAsOne) {
  MechanismSpec reveals = spec_of(noisy_copy(kAll), criterion_of("lift", 0));
  reveals.outputs[1] = reveals.outputs[0];
  const Audit merged = audit(fair_bit(), reveals);
  EXPECT_TRUE(merged.holds);
  EXPECT_EQ(merged.outputs, 1);
  EXPECT_EQ(merged.information_bits, 0);

  MechanismSpec split =
      spec_of({{kHalf, kHalf, 0, 0}, {0, 0, kHalf, kHalf}}, criterion_of("weighted-l1", 0.25));
  split.outputs[3] = split.outputs[2];
  EXPECT_EQ(audit(fair_bit(), split).failing_outputs, (std::vector<std::uint32_t>{2, 3}));
}

TEST(Verdict, KeepsApartCellsThatOnlyJoinAlike) {
  MechanismSpec spec = spec_of(noisy_copy(kAll), criterion_of("lift", 1));
  spec.columns = {"a", "b"};
  spec.outputs = {{"1:x", ""}, {"", "1:x"}};
  EXPECT_FALSE(audit(fair_bit(), spec).holds);
}

TEST(Verdict, SurvivesHugeEpsilonAndAlpha) {
  for (const std::string& name : measured_criteria()) {
    EXPECT_TRUE(holds(fair_bit(), noisy_copy(kAll - 1), criterion_of(name, kHuge))) << name;
  }
  // As alpha grows, alpha-lift becomes max-lift: ln 1.5 = 0.405465 here.
  const IntegerMatrix kernel = noisy_copy(3 * kQuarter);
  for (const double alpha : {1e9, 1e30, kHuge}) {
    const Audit result =
        audit(fair_bit(), spec_of(kernel, criterion_of("alpha-lift", 0.40547, alpha)));
    EXPECT_TRUE(result.holds);
    EXPECT_NEAR(result.disclosure.leakage.at("alpha-lift"), std::log(1.5), 1e-9);
    EXPECT_FALSE(holds(fair_bit(), kernel, criterion_of("alpha-lift", 0.40546, alpha)));
    EXPECT_TRUE(holds(fair_bit(), kernel, criterion_of("alpha-lift", kHuge, alpha)));
  }
}

TEST(Verdict, AllowsAConstantSecretEverything) {
  for (const std::string& name : measured_criteria()) {
    const Audit result =
        audit(integer_counts({{3, 5}}), spec_of(noisy_copy(kAll), criterion_of(name, 0)));
    EXPECT_TRUE(result.holds) << name;
    EXPECT_EQ(result.disclosure.leakage.at(name), 0) << name;
  }
}

TEST(Verdict, ExplainsWhatFails) {
  const auto explain = [](const IntegerMatrix& kernel, const Criterion& criterion) {
    const MechanismSpec spec = spec_of(kernel, criterion);
    return describe_excess(spec, audit(fair_bit(), spec));
  };
  const IntegerMatrix kernel = noisy_copy(3 * kQuarter);
  EXPECT_EQ(explain(kernel, {.epsilon = 0.5}), "lift is 0.6931, above the bound of 0.5");
  EXPECT_EQ(explain(kernel, {.epsilon = 0.6931}), "lift is 0.69315, above the bound of 0.6931");
  EXPECT_EQ(explain(kernel, {.epsilon = 1, .epsilon_upper = 0.1}),
            "the upper side of lift is 0.4055, above the bound of 0.1");
  EXPECT_EQ(explain(kernel, {.epsilon = 0.5, .epsilon_lower = 0.1}),
            "the lower side of lift is 0.6931, above the bound of 0.1");
  EXPECT_EQ(explain(kernel, {.name = "weighted-l1", .epsilon = 1, .max_outputs = 1}),
            "the mechanism lists 2 outputs, above its cap of 1");
  EXPECT_EQ(explain(kernel, criterion_of("l1", below(0.5))),
            "l1 exceeds the bound of 0.49999999999999994 by a rounding error");
  EXPECT_EQ(explain(noisy_copy(kAll), {.epsilon = 1}),
            "lift is infinite, since an output rules a secret value out; the bound is 1");
}

}  // namespace
}  // namespace leakbound
