#include "table/csv/csv_writer.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>

#include "base/text.h"
#include "leakbound/table.h"
#include "model/columns.h"
#include "support/files.h"

namespace leakbound {
namespace {

std::string awkward_text(std::mt19937& random) {
  constexpr std::array kPieces = {"a",  "ü",  " ",  ",",  ";",           "|",
                                  "\t", "\"", "\r", "\n", "\xef\xbb\xbf"};
  std::string text;
  for (auto pieces = random() % 4; pieces > 0; --pieces) {
    text += kPieces[random() % kPieces.size()];
  }
  return text;
}

TEST(CsvWriter, WritesWhatReadsBackUnchanged) {
  const TempDir dir;
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    Columns columns;
    for (auto width = 1 + random() % 3; width > 0; --width) {
      // Only the first of several columns can go without a name.
      columns.push_back(
          unused_name(awkward_text(random) + (width > 1 && columns.empty() ? "" : "z"), columns));
    }
    const auto path = dir / (std::array{"t.csv", "t.tsv", "t.csv.gz", "t.tsv.zst"}[round % 4]);
    CsvWriter writer(path, columns);
    Counts written(columns);
    for (auto rows = 1 + random() % 4; rows > 0; --rows) {
      Cells row(columns.size());
      for (std::string& cell : row) {
        cell = awkward_text(random);
      }
      writer.write_row(row);
      written.add(row);
    }
    writer.commit();
    SCOPED_TRACE(printable(read_file(path)));
    const Table table{.path = path, .exact_text = true, .allow_rows_in_cells = true};
    ASSERT_EQ(read_layout(table).columns, columns);
    ASSERT_EQ(count(table, columns), written);
  }
}

TEST(WriteCounts, QuotesOnlyWhereNeededAndNamesTheCountsApart) {
  const TempDir dir;
  Counts counts({"a", "count"});
  counts.add({"x|y", "1,5"}, Weight::parse("0.25"));
  counts.add({"", "say \"no\""}, Weight(3));
  save_counts(counts, dir / "t.csv");
  EXPECT_EQ(read_file(dir / "t.csv"), "a,count,count_2\n,\"say \"\"no\"\"\",3\nx|y,\"1,5\",0.25\n");
  save_counts(counts, dir / "t.tsv");
  EXPECT_TRUE(read_file(dir / "t.tsv").ends_with("\nx|y\t1,5\t0.25\n"));
  EXPECT_EQ(count({.path = dir / "t.tsv", .weight = "count_2"}, counts.columns()), counts);
}

}  // namespace
}  // namespace leakbound
