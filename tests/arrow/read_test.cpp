#include <gtest/gtest.h>

#include <limits>
#include <random>

#include "arrow/frames.h"
#include "support/errors.h"
#include "support/files.h"
#include "table/count/tally.h"
#include "table/csv/csv_writer.h"
#include "table/read/pass.h"
#include "table/read/table_cache.h"

namespace leakbound {
namespace {

/// The cells of a column, in order, as a pass gives them.
Cells cells_of(const Column& column, std::int64_t batch_rows = 3) {
  Table table = frame({{"a", column}}, batch_rows);
  table.threads = 1;
  const OpenTable file(table);
  Cells cells;
  run_pass(file, {0}, {[&](std::size_t /*worker*/, const Rows& rows) {
             for (const CellSpan cell : rows.cells) {
               cells.push_back(file.cell_text(rows.raw(cell)));
             }
           }});
  return cells;
}

TEST(ArrowRead, EveryLayoutOfTextGivesTheSameCellsFromAnyOffset) {
  const Values values{"skipped", " a ", std::nullopt, "\"", "\"q\" r", "longer than twelve", ""};
  for (Column column : {strings(values), strings<std::int64_t>(values), views(values)}) {
    column.offset = 1;
    EXPECT_EQ(cells_of(column), (Cells{"a", "", "\"", "\"q\" r", "longer than twelve", ""}));
  }
}

TEST(ArrowRead, SpellsTypedValues) {
  constexpr auto kLeast = std::numeric_limits<std::int64_t>::min();
  EXPECT_EQ(cells_of(numbers<std::int64_t>("l", {kLeast, 5, 0}, {true, false, true})),
            (Cells{"-9223372036854775808", "", "0"}));
  EXPECT_EQ(cells_of(numbers<std::uint8_t>("C", {255})), Cells{"255"});
  EXPECT_EQ(cells_of(numbers<double>("g", {7, 0.1 + 0.2, -0.0, -1.5e-7, 1e21, 1200, 0.00125})),
            (Cells{"7", "0.30000000000000004", "0", "-1.5e-7", "1e+21", "1200", "0.00125"}));
  EXPECT_EQ(cells_of(numbers<float>("f", {0.1F})), Cells{"0.1"});
  EXPECT_EQ(cells_of(numbers<std::int32_t>("tdD", {-1, 19'782})),
            (Cells{"1969-12-31", "2024-02-29"}));
  EXPECT_EQ(cells_of(numbers<std::int64_t>("tdm", {-1})), Cells{"1969-12-31"});
  EXPECT_EQ(cells_of({"n", 2}), (Cells{"", ""}));
  EXPECT_EQ(
      cells_of(
          {"b", 4, {bitmap({true, true, false, true}), bitmap({false, true, true, false})}, {}, 1}),
      (Cells{"true", "", "false"}));
}

TEST(ArrowRead, LooksUpSmallAndLargeDictionaries) {
  Column values = strings({"skipped", "x", std::nullopt, "\xff unused"});
  values.offset = 1;
  const Column column =
      coded(numbers<std::int8_t>("c", {0, 1, 99, 0}, {true, true, false, true}), values);
  for (const std::int64_t batch_rows : {1, 4}) {
    EXPECT_EQ(cells_of(column, batch_rows), (Cells{"x", "", "", "x"}));
  }
  EXPECT_TRUE(fails_with([&] { cells_of(coded(numbers<std::int8_t>("c", {-1}), values)); },
                         {"column 'a' of the frame", "outside its dictionary"}));
}

TEST(ArrowRead, CountsAsTheCsvFileDoesWhateverTheBatchesAndChunks) {
  const Cells words{"a", "b,c", " d", "\"e\"", "f\ng", "", "e\xcc\x81"};
  const TempDir dir;
  CsvWriter writer(dir / "t.csv", {"s", "y", "w"});
  std::mt19937 random(1);
  Values secret;
  std::vector<std::int16_t> useful;
  std::vector<double> weights;
  for (int row = 0; row < 2000; ++row) {
    secret.emplace_back(words[random() % words.size()]);
    useful.push_back(static_cast<std::int16_t>(random() % words.size()));
    const auto tenths = random() % 30;
    weights.push_back(static_cast<double>(tenths) / 10);
    writer.write_row({secret.back().value_or(""), words[static_cast<std::size_t>(useful.back())],
                      std::to_string(tenths) + "e-1"});
  }
  writer.commit();
  const Counts wanted = count({.path = dir / "t.csv", .weight = "w"}, {"Y", "s"});
  for (const std::int64_t batch_rows : {1, 77, 5000}) {
    Table table =
        frame({{"s", views(secret)},
               {"unused", {"+l", secret.size()}},
               {"w", numbers("g", weights)},
               {" y", coded(numbers("s", useful), strings({words.begin(), words.end()}))}},
              batch_rows);
    table.weight = "w";
    const OpenTable file(table, {.chunk_bytes = 1000});
    EXPECT_TRUE(Tally(file, {"Y", "s"}).count_all() == wanted) << batch_rows;
  }
}

TEST(ArrowRead, ErrorsNameTheFirstRow) {
  Table table = frame({{"a", strings({"x", "x", "x", "x", "\xff", "x", "\xfe"})},
                       {"b", strings({"x", "x", "x", "x", "x", "X", "x"})},
                       {"w", numbers<double>("g", {1, 1, 1, -2, 1, 1, -1})}});
  EXPECT_TRUE(fails_with([&] { count(table, {"a"}); }, {"row 5 of the frame", "not UTF-8"}));
  EXPECT_TRUE(fails_with([&] { count(table, {"b"}); }, {"row 6 of the frame", "'X' beside 'x'"}));
  table.weight = "w";
  EXPECT_TRUE(fails_with([&] { count(table, {"b"}); }, {"row 4 of the frame", "'-2'"}));
}

TEST(ArrowRead, RefusesWhatDoesNotFitAFrame) {
  const Table table = frame({{"a", strings({"x"})}, {"l", {"+l", 1}}, {"t", {"tsu:", 1}}});
  EXPECT_TRUE(fails_with([&] { count(table, {"l"}); }, {"column 'l' of the frame", "nested"}));
  EXPECT_TRUE(fails_with([&] { count(table, {"t"}); }, {"'tsu:'", "cast it to text"}));
  EXPECT_TRUE(fails_with([&] { count(table, {"7"}); }, {"the frame: ", "'7'"}));
  EXPECT_TRUE(fails_with([] { count(frame({{"a", strings({})}}), {"a"}); }, {"has no rows"}));
  Table with_option = table;
  with_option.separator = ';';
  EXPECT_TRUE(fails_with([&] { read_layout(with_option); }, {"--sep does not apply"}));
  with_option = table;
  with_option.rename = {{2, "list"}};
  EXPECT_EQ(read_layout(with_option).columns, (Columns{"a", "list", "t"}));

  ArrowArrayStream broken = TestStream::make({{"a", strings({"x"})}}, 1, true);
  EXPECT_TRUE(fails_with([&] { hold_stream(broken); }, {"the disk is gone"}));
  EXPECT_EQ(broken.release, nullptr);
}

TEST(Interruption, StopsFramesFilesAndUnpacking) {
  const TempDir dir;
  for (const char* name : {"t.csv", "t.csv.gz"}) {
    CsvWriter writer(dir / name, {"a"});
    writer.write_row({"x"});
    writer.commit();
  }
  const auto stopped = [](const Table& table) {
    interrupt_with(table.internal.cache, [] { throw Error("stopped"); });
    return table;
  };
  for (const Table& table : {frame({{"a", strings({"x"})}}), Table{dir / "t.csv"}}) {
    EXPECT_TRUE(fails_with<Error>([&] { count(stopped(table), {"a"}); }, {"stopped"}));
  }
  EXPECT_TRUE(fails_with<Error>([&] { read_layout(stopped({dir / "t.csv.gz"})); }, {"stopped"}));
}

}  // namespace
}  // namespace leakbound
