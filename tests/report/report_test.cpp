#include "leakbound/report.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "present/report/blocks.h"
#include "present/report/claim.h"
#include "present/report/provenance.h"
#include "support/files.h"

namespace leakbound::reporting {
namespace {

Counts random_counts(std::mt19937_64& random) {
  Counts counts({"s", "y"});
  for (const char* secret : {"a", "b", "c"}) {
    for (const char* value : {"p", "q", "r", "t"}) {
      const std::uint64_t root = random() % 12;
      counts.add({secret, value}, Weight(1 + (root * root)));
    }
  }
  return counts;
}

TEST(AllowedRange, HoldsEveryBeliefOfACertifiedMechanism) {
  std::mt19937_64 random(1);
  const std::vector<Criterion> criteria{{"lift", 0.2},
                                        {.name = "lift", .epsilon = 0.3, .epsilon_lower = 0.05},
                                        {"max-lift", 0.2},
                                        {"ldp", 0.3},
                                        {"l1", 0.2},
                                        {"chi2", 0.2},
                                        {.name = "alpha-lift", .epsilon = 0.02, .alpha = 3}};
  for (const Criterion& criterion : criteria) {
    for (int trial = 0; trial < 3; ++trial) {
      const Design found =
          design(random_counts(random), {{"s"}, {"y"}, criterion}, {.effort = 0.02});
      for (const Belief& belief : found.mechanism.certificate().disclosure.beliefs) {
        const ChanceRange range = allowed_range(criterion, belief.prior).value();
        EXPECT_LE(range.lowest, belief.lowest + 1e-12) << criterion.name;
        EXPECT_GE(range.highest, belief.highest - 1e-12) << criterion.name;
      }
    }
  }
  EXPECT_FALSE(allowed_range({"mi", 0.1}, 0.5));
  EXPECT_NEAR(allowed_range({"lift", 0.1}, 0.3)->highest, 0.33155, 1e-5);
  EXPECT_NEAR(allowed_range({"lift", 0.1}, 0.3)->lowest, 0.27145, 1e-5);
}

TEST(Promise, OfANewCriterionBorrowsNothing) {
  for (const double epsilon : {0.0, 0.1}) {
    const Claim claim{.secret = {"s"}, .criterion = {"hellinger", epsilon}};
    EXPECT_TRUE(promise(claim).ends_with(" about s, as measured by hellinger.")) << promise(claim);
    EXPECT_FALSE(allowed_range(claim.criterion, 0.3));
  }
}

TEST(Prose, IsolatesWordsThatRunFromRightToLeft) {
  EXPECT_EQ(prose("of אב גד, 32% é").source(), "of <bdi>אב גד</bdi>, 32% é");
}

TEST(Provenance, NamesEveryReadingFlag) {
  const Table table{.path = "t.csv",
                    .separator = '\t',
                    .header = false,
                    .weight = "-n",
                    .encoding = "latin1",
                    .skip_lines = 0,
                    .skip_after_header = 1,
                    .skip_last = 2,
                    .keep_empty_rows = false,
                    .rename = {{2, "it's"}},
                    .decimal_mark = ',',
                    .exact_text = true,
                    .spellings = Lookalikes::kKeep,
                    .numbers = Lookalikes::kKeep};
  EXPECT_EQ(shell_line(words_of(reading_options(table))),
            R"(--weight=-n --no-header --sep tab --encoding latin1 --skip 0 --skip-after-header 1 )"
            R"(--skip-last 2 --empty-rows skip --rename '2=it'\''s' --spellings keep )"
            R"(--numbers keep --exact-text --weight-decimal comma)");
  EXPECT_TRUE(reading_options({.path = "t.csv"}).empty());
}

TEST(Report, ComesFromATableAndAFile) {
  const TempDir folder;
  const Table table{.path = std::filesystem::path(kSourceFolder) / "examples/staff.csv"};
  const Problem problem{{"sex"}, {"job"}, {"lift", 0.1}};
  const Counts counts = count(table, counted_columns(problem));
  const Mechanism mechanism = design(counts, problem).mechanism;
  mechanism.save(folder / "m.json");
  const Report made = report(table, folder / "m.json");
  EXPECT_TRUE(made.passes);
  EXPECT_EQ(made.html, report({.mechanism = {mechanism.spec(), mechanism.counts()},
                               .counts = counts,
                               .table = table,
                               .mechanism_path = folder / "m.json"})
                           .html);
  made.save(folder / "r.html");
  EXPECT_EQ(sha256_of_file(folder / "r.html"), sha256_of_text(made.html));
  EXPECT_EQ(std::filesystem::status(folder / "r.html").permissions(),
            std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
}

}  // namespace
}  // namespace leakbound::reporting
