#include <gtest/gtest.h>

#include "certify/groups.h"
#include "leakbound/grouped.h"
#include "release/grouped/released_columns.h"
#include "sampling/statistics.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

/// Each character is the cell of one row.
HeldColumn letters(const std::string& name, std::string_view cells) {
  TextNumbers numbers;
  Codes codes;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    codes.push_back(numbers.number_of(cells.substr(row, 1)));
  }
  return make_column(name, std::move(numbers).take_texts(), codes);
}

/// Eight rows in two groups that pass, unless a test changes something.
struct GroupsCase {
  std::string secret = "fmfmffmm";
  std::string kept = "kkkkkkkk";
  std::string groups = "00001111";
  std::string released = "badccaba";
  std::size_t least_size = 4;
  bool as_ranges = false;

  void certify() const {
    const std::vector useful = {letters("y", "abcdaabc")};
    std::vector after = {letters("y", released)};
    after[0].values = useful[0].values;
    const HeldColumn group_of = letters("g", groups);
    MechanismSpec roles;
    roles.secret = {"s"};
    roles.keep = {"k"};
    roles.criterion.epsilon = 0.1;
    EXPECT_TRUE(
        certify_groups({combine(std::vector{letters("s", secret)}, 8),
                        combine(std::vector{letters("k", kept)}, 8),
                        RowSets(group_of.codes, group_of.values->size()), useful, after, as_ranges},
                       roles, least_size)
            .holds);
  }
};

TEST(GroupsCertificate, RefusesEachKindOfFault) {
  GroupsCase().certify();
  GroupsCase{.released = "aaaabbbb", .as_ranges = true}.certify();
  for (const auto& [faulty, part] : std::vector<std::pair<GroupsCase, std::string>>{
           {{.secret = "fffmfmmm"}, "exceeds the bound"},
           {{.kept = "kkkjjjjj"}, "mixes kept values"},
           {{.released = "aacdbabc"}, "'y' is not its group's"},
           {{.least_size = 5}, "too small"},
           {{.as_ranges = true}, "'y' is not its group's"}}) {
    EXPECT_TRUE(fails_with<Error>([&it = faulty] { it.certify(); }, {part}));
  }
}

TEST(Permutation, IsUniformAndIndependentButForTiedColumns) {
  const std::vector columns = {letters("a", "012"), letters("b", "012"), letters("c", "012")};
  const RowSets one_group(Codes(3, 1), 1);
  std::vector<double> seen(81);
  for (unsigned trial = 0; trial < 4000; ++trial) {
    const RandomKey key{
        {static_cast<unsigned char>(trial), static_cast<unsigned char>(trial / 256)}};
    const auto after = permute_within(one_group, columns, {{0, 2}, {1}}, key, 1);
    ASSERT_TRUE(std::ranges::equal(after[0].codes.bytes(), after[2].codes.bytes()));
    ++seen[27 * after[0].codes[0] + 9 * after[0].codes[1] + 3 * after[1].codes[0] +
           after[1].codes[1]];
  }
  std::vector<double> law(81);
  for (std::size_t cell = 0; cell < law.size(); ++cell) {
    law[cell] = cell / 27 != cell / 9 % 3 && cell / 3 % 3 != cell % 3 ? 1.0 / 36 : 0;
  }
  // The test pools the last cell with those before it, so it must be one that can occur.
  EXPECT_EQ(seen.back(), 0);
  seen.pop_back();
  EXPECT_TRUE(follows(seen, law));
}

TEST(Codes, WidenAsTheirNumbersGrow) {
  const std::vector<std::uint32_t> numbers = {7, 255, 256, 3, 65536, 0, 4'000'000'000, 1};
  Codes codes;
  for (std::size_t row = 0; row < numbers.size(); ++row) {
    codes.push_back(numbers[row]);
    for (std::size_t earlier = 0; earlier <= row; ++earlier) {
      ASSERT_EQ(codes[earlier], numbers[earlier]);
    }
  }
}

TEST(WholeTable, IsReleasedByAProgram) {
  const TempDir folder;
  const Table table{.path = std::filesystem::path(kSourceFolder) / "examples/survey.csv"};
  const ProtectResult chosen = run(ProtectRequest{table, {.secret = {"sex"}}, folder / "a.csv"});
  EXPECT_TRUE(chosen.is_grouped);
  EXPECT_EQ(chosen.omitted.at("id"), "it looks like an id");
  EXPECT_NE(chosen.command.find("--drop id,comment --epsilon 0.1 --group-size 10"),
            std::string::npos);

  const GroupedResult grouped =
      run(GroupedRequest{.table = table,
                         .task = {.secret = {"sex"}, .useful = {"pay", "age"}},
                         .output = folder / "b.csv",
                         .group_size = 500});
  EXPECT_EQ(grouped.groups, 4);
  EXPECT_TRUE(grouped.release.audit.value().holds);
  EXPECT_EQ(count({.path = folder / "b.csv"}, {"pay"}), count(table, {"pay"}));
  EXPECT_TRUE(read_file(folder / "b.csv").starts_with("age,pay\n"));
}

}  // namespace
}  // namespace leakbound
