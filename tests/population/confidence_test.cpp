#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <vector>

#include "certify/channel.h"
#include "certify/confidence_set.h"
#include "certify/population.h"
#include "population/tables.h"
#include "solver/core/program.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

const std::vector<Criterion> kCriteria{
    {.name = "lift", .epsilon = 0.2},
    {.name = "lift", .epsilon = 0.4, .epsilon_lower = 0.15},
    {.name = "lift", .epsilon = 0.4, .epsilon_upper = 0.15},
    {.name = "max-lift", .epsilon = 0.2},
    {.name = "l1", .epsilon = 0.15},
    {.name = "ldp", .epsilon = 0.3},
};

Problem confident(const Criterion& criterion) {
  Problem problem = problem_at(criterion);
  problem.confidence = 0.95;
  return problem;
}

/// A corner of the limits: in a random order, each takes all that it can.
std::vector<double> random_corner(const std::vector<certify::Limits>& limits,
                                  SearchRandom& random) {
  std::uint64_t left = certify::kCertain;
  for (const auto& [low, high] : limits) {
    left -= low;
  }
  std::vector<std::size_t> waiting(limits.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::vector<double> corner(limits.size());
  for (; !waiting.empty(); waiting.pop_back()) {
    std::swap(waiting[random.below(waiting.size())], waiting.back());
    const auto [low, high] = limits[waiting.back()];
    const std::uint64_t more = std::min(left, high - low);
    left -= more;
    corner[waiting.back()] =
        static_cast<double>(low + more) / static_cast<double>(certify::kCertain);
  }
  return corner;
}

Counts corner_population(const certify::ConfidenceSet& set, const MechanismSpec& spec,
                         SearchRandom& random) {
  Counts population({"s", "y"});
  const std::vector<double> prior = random_corner(set.prior, random);
  for (std::size_t s = 0; s < prior.size(); ++s) {
    const std::vector<double> given = random_corner(set.inputs[s], random);
    for (std::size_t x = 0; x < given.size(); ++x) {
      population.add({"s" + std::to_string(s), spec.kernel[x].input[0]},
                     Weight(std::llround(1e18 * prior[s] * given[x])));
    }
  }
  return population;
}

// The plain audit knows nothing of limits, so it checks the worst case that the certificate takes.
TEST(Confidence, HoldsAtTheCornersOfTheSetAndSomeComeCloseToTheBound) {
  SearchRandom random(1);
  for (const Criterion& criterion : kCriteria) {
    for (const Access access : {Access::kHidden, Access::kObserved}) {
      const Counts counts = random_table(3, criterion.name == "l1" ? 2 : 3, 3, 100);
      Problem problem = confident(criterion);
      problem.access = access;
      MechanismSpec spec = design(counts, problem).mechanism.spec();
      const auto sets = certify::confidence_sets(
          certify::samples_of(counts, spec.secret, certify::inputs_of(spec), {}), 0.95);
      spec.confidence.reset();
      MechanismSpec tighter = spec;
      tighter.criterion = {.name = criterion.name, .epsilon = 0.9 * criterion.epsilon};
      int near = 0;
      for (int trial = 0; trial < 60; ++trial) {
        const Counts population = corner_population(sets[0], spec, random);
        ASSERT_TRUE(audit(population, spec).holds) << criterion.name;
        near += audit(population, tighter).holds ? 0 : 1;
      }
      EXPECT_TRUE(near > 0 || criterion.epsilon_lower || criterion.epsilon_upper) << criterion.name;
    }
  }
}

/// The least or, with a sign of -1, the greatest P(u|s) within one grouping's limits.
double extreme_chance(const certify::ConfidenceSet& set, const certify::Grouping& grouping,
                      std::size_t s, const std::vector<certify::Arc>& arcs, double sign) {
  std::vector<certify::Limits> limits = set.inputs[s];
  const auto inputs = static_cast<std::uint32_t>(limits.size());
  limits.insert(limits.end(), grouping.chances[s].begin(), grouping.chances[s].end());
  const auto last = static_cast<std::uint32_t>(2 * limits.size());
  GrowingProgram program;
  for (const auto& [low, high] : limits) {
    program.add_row(-static_cast<double>(low) / static_cast<double>(certify::kCertain), true);
    program.add_row(static_cast<double>(high) / static_cast<double>(certify::kCertain), true);
  }
  program.add_row(1);
  std::vector<double> column(inputs);
  for (const auto& [x, weight] : arcs) {
    column[x] = static_cast<double>(weight) / static_cast<double>(kKernelDenominator);
  }
  for (std::uint32_t x = 0; x < inputs; ++x) {
    const std::uint32_t group = 2 * (inputs + grouping.group_of[x]);
    program.add_column({{2 * x, -1}, {2 * x + 1, 1}, {group, -1}, {group + 1, 1}, {last, 1}},
                       sign * column[x]);
  }
  Control control;
  Budget budget(control, 1e12);
  EXPECT_EQ(program.solve(budget), GrowingProgram::Outcome::kOptimal);
  double chance = 0;
  for (std::uint32_t x = 0; x < inputs; ++x) {
    chance += column[x] * program.value(x);
  }
  return chance;
}

// Under "ldp" the verdict turns on the ends of P(u|s) alone, and a linear program finds those too.
TEST(Confidence, TakesTheWorstCaseOfNestedLimitsExactly) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    const Counts counts = random_table(seed, 2, 6, 4);
    MechanismSpec spec{.secret = {"s"},
                       .useful = {"y", "w"},
                       .target = {},
                       .criterion = {.name = "ldp"},
                       .reads = {"y", "w"},
                       .columns = {"u"},
                       .outputs = {{"a"}, {"b"}},
                       .kernel = {},
                       .confidence = 0.9};
    SearchRandom random(seed);
    for (const auto& [cells, count] : counts.select(spec.reads)) {
      const std::uint64_t weight = kKernelDenominator / 8 * (1 + random.below(7));
      spec.kernel.push_back(cells[0] == "y0"
                                ? KernelRow{cells, {0}, {kKernelDenominator}}
                                : KernelRow{cells, {0, 1}, {weight, kKernelDenominator - weight}});
    }
    const certify::ConfidenceSet set = certify::confidence_sets(
        certify::samples_of(counts, spec.secret, certify::inputs_of(spec), {}), 0.9)[0];
    double worst = 0;
    for (const auto& arcs : certify::whole_channel(spec).arcs) {
      for (std::size_t s = 0; s < 2; ++s) {
        double low = 0;
        double high = 1;
        for (const certify::Grouping& grouping : set.groupings) {
          low = std::max(low, extreme_chance(set, grouping, s, arcs, 1));
          high = std::min(high, extreme_chance(set, grouping, 1 - s, arcs, -1));
        }
        worst = std::max(worst, std::log(high / low));
      }
    }
    spec.criterion.epsilon = worst + 1e-6;
    EXPECT_FALSE(population_excess(counts, spec));
    spec.criterion.epsilon = worst - 1e-6;
    EXPECT_TRUE(population_excess(counts, spec));
  }
}

TEST(Confidence, KeepsMostOfOneColumnWhenAnotherSplitsItsValuesFinely) {
  Counts counts({"s", "y", "fine"});
  for (const auto& [cells, weight] : random_table(15, 2, 4, 4)) {
    for (int fine = 0; fine < 8; ++fine) {
      counts.add({cells[0], cells[1], std::to_string(fine)}, weight);
    }
  }
  for (const Access access : {Access::kHidden, Access::kObserved}) {
    Problem problem = confident({.epsilon = 0.2});
    problem.access = access;
    const double alone = bits_of(design(counts, problem));
    problem.useful.emplace_back("fine");
    EXPECT_GT(bits_of(design(counts, problem, {.effort = 0.03})), 0.7 * alone);
  }
}

TEST(Confidence, HoldsOnThePopulationWhereAPlainDesignFails) {
  const Counts population = random_table(4, 2, 4, 1);
  SearchRandom random(5);
  int plain_failures = 0;
  int failures = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const Counts sample = sample_of(population, 8000, random);
    Problem problem = problem_at({.epsilon = 0.15});
    problem.survey_weight = trial % 2 == 0 ? std::nullopt : std::optional("w");
    plain_failures += audit(population, design(sample, problem).mechanism.spec()).holds ? 0 : 1;
    problem.confidence = 0.95;
    const Design found = design(sample, problem);
    failures += audit(population, found.mechanism.spec()).holds ? 0 : 1;
    EXPECT_GT(bits_of(found), 0.3);
  }
  EXPECT_GE(plain_failures, 12);
  EXPECT_LE(failures, 1);
}

TEST(Confidence, CostsLessAsTheSampleGrowsAndNothingInTheLimit) {
  for (const Criterion& criterion : kCriteria) {
    const double optimum = bits_of(design(random_table(6, 2, 5, 1), problem_at(criterion)));
    double before = 0;
    for (const std::uint64_t scale : {3ULL, 300ULL, 1'000'000'000'000ULL}) {
      const Design found = design(random_table(6, 2, 5, scale), confident(criterion));
      EXPECT_GT(bits_of(found), before);
      EXPECT_NEAR(found.upper_bound_bits, optimum, 2e-6);
      EXPECT_EQ(found.status == Status::kOptimal, optimum - bits_of(found) <= 1e-6);
      before = bits_of(found);
    }
    EXPECT_NEAR(before, optimum, 1e-4) << criterion.name;
  }
}

TEST(Confidence, ServesTargetsValuesAndAccuracy) {
  const Counts counts = random_table(7, 2, 5, 10'000'000'000);
  std::vector<Problem> problems(4, problem_at({.epsilon = 0.1}));
  problems[0].target = {"t"};
  problems[1].as_values = true;
  problems[2].utility = problems[3].utility = Utility::kAccuracy;
  problems[3].keep_distribution = true;
  for (Problem& problem : problems) {
    const Design plain = design(counts, problem);
    problem.confidence = 0.99;
    const Design found = design(counts, problem);
    EXPECT_EQ(found.mechanism.spec().columns, plain.mechanism.spec().columns);
    if (plain.loss) {
      EXPECT_NEAR(found.loss.value(), *plain.loss, 1e-4);
      EXPECT_LE(found.loss_lower_bound.value(), *plain.loss);
    } else {
      EXPECT_NEAR(bits_of(found), bits_of(plain), 1e-3);
    }
  }
}

TEST(Confidence, KeepsNothingAtABoundOfZeroOrFromAHandfulOfRows) {
  EXPECT_LT(bits_of(design(random_table(8, 2, 4, 100), confident({}))), 1e-6);
  Counts two({"s", "y"});
  two.add({"a", "x"});
  two.add({"b", "z"});
  const Design found = design(two, confident({.epsilon = 1e-6}));
  EXPECT_LT(bits_of(found), 1e-6);
}

TEST(Confidence, JoinsTheLightestOfManyValues) {
  Counts counts = random_table(9, 2, 4, 300);
  for (int rare = 0; rare < 400; ++rare) {
    counts.add({rare % 3 == 0 ? "s0" : "s1", "rare" + std::to_string(rare), "t0", "1"});
  }
  const Design found = design(counts, confident({.epsilon = 0.3}), {.effort = 0.02});
  EXPECT_EQ(found.mechanism.spec().kernel.size(), 404U);
  EXPECT_GT(bits_of(found), 1);
}

TEST(Confidence, IsCertifiedAgainFromTheFileAndOnlyWithEnoughRows) {
  const Design found = design(random_table(10, 2, 4, 100), confident({.epsilon = 0.1}));
  const TempDir folder;
  found.mechanism.save(folder / "m.json");
  EXPECT_EQ(Mechanism::load(folder / "m.json").spec(), found.mechanism.spec());

  const auto refused = [](const Counts& counts, const MechanismSpec& spec) {
    return fails_with<BoundError>([&] { Mechanism::certify(counts, spec); }, {"population"});
  };
  MechanismSpec spec = found.mechanism.spec();
  EXPECT_TRUE(refused(random_table(10, 2, 4, 99), spec));
  spec.confidence = 0.951;
  EXPECT_TRUE(refused(random_table(10, 2, 4, 100), spec));
  spec.confidence = 1.5;
  EXPECT_TRUE(fails_with([&] { Mechanism::certify(random_table(10, 2, 4, 100), spec); },
                         {"between 0 and 1"}));
}

TEST(Confidence, RefusesWhatItCannotJustify) {
  const Counts counts = random_table(11, 2, 3, 1);
  const auto refuses = [&](auto change, std::string_view reason) {
    Problem problem = confident({.epsilon = 0.2});
    change(problem);
    return fails_with([&] { design(counts, problem); }, {reason});
  };
  for (const double confidence : {0.0, 1.0, 95.0, -0.5, std::nan("")}) {
    EXPECT_TRUE(refuses([&](Problem& p) { p.confidence = confidence; }, "between 0 and 1"));
  }
  EXPECT_TRUE(refuses([](Problem& p) { p.criterion.name = "mi"; }, "not for 'mi'"));
  EXPECT_TRUE(refuses([](Problem& p) { p.coding.pool_below["y"] = 5; }, "pooling"));
  EXPECT_TRUE(refuses([](Problem& p) { p.coding.bins["y"].quantiles = 2; }, "quantiles"));

  Counts shares({"s", "y"});
  shares.add({"a", "x"}, Weight::parse("0.5"));
  shares.add({"b", "z"}, Weight::parse("0.5"));
  EXPECT_TRUE(fails_with([&] { design(shares, confident({})); }, {"fractional", "survey-weight"}));
}

TEST(SamplingNoise, ExcusesSamplesOfThePopulationButNotOfAnother) {
  const Counts population = random_table(12, 2, 4, 1'000'000);
  const Counts other = random_table(13, 2, 4, 1);
  SearchRandom random(14);
  for (const Criterion& criterion : kCriteria) {
    Problem problem = confident(criterion);
    problem.survey_weight = criterion.name == "lift" ? std::optional("w") : std::nullopt;
    // On so large a table the design leaves next to no margin, so most samples exceed the bound.
    const MechanismSpec spec = design(population, problem).mechanism.spec();
    int excesses = 0;
    for (int trial = 0; trial < 10; ++trial) {
      const Audit result = audit(sample_of(population, 2000, random), spec);
      excesses += result.holds ? 0 : 1;
      EXPECT_NE(result.holds, result.within_sampling_noise) << criterion.name;
    }
    EXPECT_GT(excesses, 2) << criterion.name;
    const Audit result = audit(sample_of(other, 20'000, random), spec);
    EXPECT_FALSE(result.holds || result.within_sampling_noise) << criterion.name;
  }
}

}  // namespace
}  // namespace leakbound
