// What a user's program can do with the public headers alone.

#include <gtest/gtest.h>

#include "leakbound/leakbound.h"
#include "support/files.h"

namespace leakbound {
namespace {

/// Keeps y, which is 1 or 2, three times in four.
MechanismSpec coin() {
  constexpr std::uint64_t kQuarter = kKernelDenominator / 4;
  return {.secret = {"s"},
          .useful = {"y"},
          .target = {},
          .criterion = {.epsilon = 1},
          .reads = {"y"},
          .columns = {"y"},
          .outputs = {{"1"}, {"2"}},
          .kernel = {{{"1"}, {0, 1}, {3 * kQuarter, kQuarter}},
                     {{"2"}, {0, 1}, {kQuarter, 3 * kQuarter}}}};
}

TEST(PublicLibrary, AnAuditReadsValuesAsTheMechanismSpellsThem) {
  const TempDir dir;
  const Table table{.path = dir.write("t.csv", "s,y\na,1.0\nb,2.0\n")};
  EXPECT_TRUE(audit(count_for_audit(table, coin()), coin()).holds);
  EXPECT_THROW(audit(count(table, audited_columns(coin())), coin()), InputError);
}

TEST(PublicLibrary, AnEstimateReadsValuesAsTheCodebookSpellsThem) {
  const TempDir dir;
  const Table released{.path = dir.write("r.csv", "y,count\n1.0,600\n2.0,400\n"),
                       .weight = "count"};
  const Codebook book = codebook_of(coin());
  const Estimate found = estimate(count_for_estimate(released, book), book);
  EXPECT_NEAR(found.frequencies.at(0).share, 0.7, 1e-6);
}

TEST(PublicLibrary, AMissingFileHasItsOwnError) {
  const TempDir dir;
  Counts counts({"s", "y"});
  counts.add({"a", "1"}, Weight(9));
  EXPECT_THROW(count({.path = dir / "absent"}, {"s"}), MissingFileError);
  EXPECT_THROW(read_matrix(dir / "absent"), MissingFileError);
  EXPECT_THROW(read_mechanism_file(dir / "absent"), MissingFileError);
  EXPECT_THROW(read_codebook(dir / "absent"), MissingFileError);
  EXPECT_THROW(save_counts(counts, dir / "absent/counts.csv"), MissingFileError);
  EXPECT_THROW(create_key(dir / "absent/key"), MissingFileError);
  EXPECT_THROW(
      release({.path = dir.write("t.csv", "s,y,id\na,1,7\n")}, Mechanism::certify(counts, coin()),
              dir / "out.csv", {.key = dir / "absent", .id = "id"}),
      MissingFileError);
}

TEST(PublicLibrary, TheDefaultsAreTheCautiousOnes) {
  const Problem problem{};
  EXPECT_EQ(problem.criterion, (Criterion{.name = "lift", .epsilon = 0}));
  EXPECT_EQ(problem.access, Access::kHidden);
  const ReleaseOptions options{};
  EXPECT_EQ(options.unseen, Unseen::kStop);
  EXPECT_FALSE(options.accept_excess || options.allow_small_values || options.allow_revealing ||
               options.publish_id);
}

}  // namespace
}  // namespace leakbound
