#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>

#include "leakbound/table.h"
#include "support/errors.h"
#include "support/files.h"
#include "table/csv/csv_row.h"
#include "table/read_fixture.h"

namespace leakbound {
namespace {

using std::string_literals::operator""s;

TEST_F(Read, AcceptsTheUsualWaysOfSavingATable) {
  const Totals expected = {{{"1", "x"}, "2"}, {{"2", ""}, "1"}};
  for (const char* text : {
           "a,b\n1,x\n2,\n1,x\n",
           "a,b\n1,x\n1,x\n2,",
           "a;b\r\n1;x\r\n2;\r\n1;x\r\n",
           "a\tb\r1\tx\r2\t\r1\tx\r",
           "b|c|a\r\r\nx||1\r\r\n||2\r\r\nx||1\r\r\n",
           "\n\na,b\n\n1,x\n2,\n\n1,x\n\n",
           "\xef\xbb\xbf\"a\",\"b\"\n\"1\",x\n2,\"\"\n1,\"x\"",
       }) {
    EXPECT_EQ(totals(text), expected) << text;
  }
}

TEST_F(Read, TakesCellsAsTheyStandOnRequest) {
  table.allow_rows_in_cells = true;
  table.exact_text = true;
  EXPECT_EQ(totals("a,b\n5'10\", 007 \n\"x,\"\"y\"\"\r\nz\", \"q\"\n"),
            (Totals{{{"5'10\"", " 007 "}, "1"}, {{"x,\"y\"\r\nz", "q"}, "1"}}));
  EXPECT_EQ(totals("a,b\nx,\nx\0,\n,x\n"s).size(), 3);
}

TEST_F(Read, CountsABlankLineOfOneColumnAsAnEmptyCell) {
  EXPECT_EQ(totals("a\nx;y\n\n\"\"\nx;y\n", {"a"}), (Totals{{{""}, "2"}, {{"x;y"}, "2"}}));
}

TEST_F(Read, ReadsATableInWhichEveryByteEndsACell) {
  EXPECT_EQ(totals("a\n" + std::string(100'000, '\n'), {"a"}), (Totals{{{""}, "100000"}}));
}

TEST_F(Read, NumbersTheColumnsWithoutAHeader) {
  table.header = false;
  EXPECT_EQ(totals("\xef\xbb\xbfx,y\nx,z\n", {"1"}), (Totals{{{"x"}, "2"}}));
  EXPECT_TRUE(refuses("x,y\n", "columns go by number"));
  EXPECT_EQ(totals("|a title\na,b,c\nd,e,c\n", {"3"}), (Totals{{{"c"}, "2"}}));
  EXPECT_TRUE(refuses("x,y\nz\n", "line 2: the row has 1 cell, but the first row has 2", {"1"}));
}

TEST_F(Read, DetectsTheSeparator) {
  const auto separator = [&](std::string_view text) {
    return read_layout(holding(text)).separator;
  };
  EXPECT_EQ(separator("a;b\n1,5;2,5\n"), ';');
  EXPECT_EQ(separator("a,\"b|c\"\n1,\"2|3\"\n"), ',');
  EXPECT_EQ(separator("a;height, cm\nx;180\n"), ';');
  EXPECT_EQ(separator("a;height, cm\nx;1,8\ny;2\n"), ';');
  EXPECT_TRUE(refuses("a;height, m\nx;1,8\n", "comma or by semicolon; choose with --sep"));
  table.separator = ':';
  EXPECT_EQ(totals("a:b\n1,2:3\n"), (Totals{{{"1,2", "3"}, "1"}}));
  table.separator = '"';
  EXPECT_TRUE(fails_with([&] { read_layout(table); }, {"separator cannot be"}));
}

TEST_F(Read, ReadsAHeaderLongerThanItsSample) {
  for (const std::size_t size : {65'532, 65'533, 65'534, 300'000}) {
    const std::string header = std::string(size, 'x') + ";a\r\n";
    EXPECT_EQ(totals(header + "1;2\r\n", {"a"}), (Totals{{{"2"}, "1"}})) << size;
    EXPECT_TRUE(refuses(header + "1\r\n", "line 2:")) << size;
  }
}

TEST_F(Read, CountsManyDistinctValues) {
  std::string text = "a,b\n";
  for (int i = 0; i < 40'000; ++i) {
    text += std::string(i % 50, 'x') + std::to_string(i % 10'000) + ",y\n";
  }
  const Counts counts = count(holding(text), {"a", "b"});
  EXPECT_EQ(counts.size(), 10'000);
  for (const auto& [cells, weight] : counts) {
    ASSERT_EQ(weight, Weight(4));
  }
}

TEST_F(Read, AddsWeightsExactly) {
  table.weight = "w";
  EXPECT_EQ(totals("a,w\nx,0.1\ny,0\nx,\"0.9\"\nz,1e-40\nz,2.5e-1\nz,1e3\nv,-0.0\n", {"a"}),
            (Totals{{{"x"}, "1"}, {{"z"}, "1000.25" + std::string(37, '0') + "1"}}));
}

TEST_F(Read, RefusesBadWeights) {
  table.weight = "w";
  EXPECT_TRUE(refuses("a,w\nx,1\nx,-1\n", "line 3: the weight '-1' is negative"));
  EXPECT_TRUE(refuses("a,w\nx,NaN\n", "line 2: the weight 'NaN' is not a number"));
  EXPECT_TRUE(refuses("a,w\nx,\n", "line 2: the weight is empty"));
  EXPECT_TRUE(refuses("a,w\nx,1e20\n", "line 2: the weight '1e20' is too large"));
  EXPECT_TRUE(refuses("a,w\nx,1e19\nx,1e19\n", "add up to 2^64"));
  EXPECT_TRUE(refuses("a,w\nx,10000000000000000000\nx,10000000000000000000\n", "add up to 2^64"));
  EXPECT_TRUE(refuses("a,w\nx,1e19\ny,1e19\n", "add up to 2^64"));
  EXPECT_TRUE(refuses("a,w\nx,0\ny,0.0\n", "every weight is zero"));
  EXPECT_TRUE(refuses("a,v\nx,1\n", "there is no column 'w'"));
  EXPECT_TRUE(fails_with([&] { totals("a,w\nx,1\n", {"w"}); }, {"both the weight and"}));
}

TEST_F(Read, NamesThePhysicalLineOfAFault) {
  const std::string start = "\na,b\r\n\"two\nlines\",1\n\n";
  EXPECT_TRUE(refuses(start + "1,2,3\n", "line 6: the row has 3 cells, but the header has 2"));
  EXPECT_TRUE(
      refuses(start + "\"\n\",\"x\n1,2\n", "line 7: a quote opens here and is never closed"));
  EXPECT_TRUE(
      refuses(start + "\"x\"y,1\n", "line 6: a quoted cell starts here and has text after"));
  EXPECT_TRUE(
      refuses(start + "\x81,1\n1\n", R"(line 6: in column 'a', the cell '\x81' is neither)"));
  EXPECT_TRUE(refuses("\"a,b\n1,2\n", "line 1: a quote opens"));
}

TEST_F(Read, LimitsRowsAndColumns) {
  const std::string longest(kMaxRowBytes - 2, 'x');
  EXPECT_EQ(totals("a,b\n1," + longest + "\n", {"a"}).size(), 1);
  EXPECT_TRUE(refuses("a,b\n12," + longest + "\n", "line 2: the row is longer"));
  EXPECT_TRUE(refuses(longest + "xyz", "line 1: the row is longer"));
  EXPECT_TRUE(refuses("a\n\"" + std::string(kMaxRowBytes + 9, '\n'),
                      "line 2: a quote opens here and is not closed within"));
  EXPECT_TRUE(refuses(std::string(2 * kMaxRowBytes + 9, '\n'), "blank lines"));
  EXPECT_TRUE(refuses('a' + std::string(kMaxColumns, ','), "has 100001 columns"));
}

TEST_F(Read, MindsOnlyTheColumnsThatAreUsed) {
  const std::string text = "a,b,b,Gr\xf6\x81\n1,2,3,\x81\n";
  EXPECT_EQ(totals(text, {"a"}).size(), 1);
  EXPECT_TRUE(refuses(text, "columns 2 and 3 are both named 'b'", {"b"}));
  EXPECT_TRUE(refuses(text, "the file is not UTF-8", {"Größ"}));
}

TEST_F(Read, NamesWhatIsNoTable) {
  EXPECT_TRUE(refuses("", "is empty"));
  EXPECT_TRUE(refuses("\xef\xbb\xbf\r\n\r\n", "is empty"));
  EXPECT_TRUE(refuses("a,b", "a header but no rows"));
  EXPECT_TRUE(refuses("a,b\n\n", "a header but no rows"));
  EXPECT_TRUE(refuses("abc\0\n"s, "zero byte"));
  EXPECT_TRUE(refuses("PK\x03\x04", "spreadsheet"));
}

TEST_F(Read, RefusesWhatIsNoFile) {
  EXPECT_TRUE(fails_with([&] { read_layout({"/dev/null"}); }, {"a device"}));
  EXPECT_TRUE(fails_with<MissingFileError>([&] { read_layout({dir / "none"}); },
                                           {"none'", "No such file"}));
  EXPECT_TRUE(fails_with([&] { read_layout({dir.path()}); }, {"directory"}));
}

TEST(ReadShared, CsvSpectrum) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path folder = shared_path("data/csv-spectrum");
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
    const Table table{entry.path()};
    Counts expected(read_layout(table).columns);
    const auto answer = (folder / "json" / entry.path().filename()).replace_extension("json");
    for (const auto& row : nlohmann::json::parse(read_file(answer))) {
      ASSERT_EQ(row.size(), expected.columns().size());
      Cells cells;
      for (const std::string& column : expected.columns()) {
        cells.push_back(row.at(column));
      }
      expected.add(cells);
    }
    EXPECT_EQ(count(table, expected.columns()), expected) << entry.path();
    ++files;
  }
  EXPECT_GT(files, 0);
}

TEST(ReadShared, RealTables) {
  SKIP_WITHOUT_SHARED();
  const auto rows = [](const char* name, const Columns& columns, bool header = true) {
    return count({.path = shared_path("data") / name, .header = header}, columns).total().count();
  };
  EXPECT_EQ(rows("adult.csv", {"sex", "salary-class"}), 30'162);
  EXPECT_EQ(rows("adult.data", {"7", "10"}, false), 32'561);
  EXPECT_EQ(rows("adult.test", {"7", "10"}, false), 16'281);
  EXPECT_EQ(rows("bank.csv", {"job", "y"}), 4'521);
  EXPECT_EQ(rows("nonvoters.csv", {"race", "voter_category"}), 5'836);
  const Counts deaths = count({.path = shared_path("data/rki-deaths.csv"), .weight = "Todesfaelle"},
                              {"Region_Id", "Region_Name"});
  EXPECT_EQ(std::ranges::count_if(deaths,
                                  [](const auto& row) {
                                    return row.first == Cells{"08", "Baden-Württemberg"};
                                  }),
            1);
  for (const char* name : {"adult.csv", "bank.csv", "nonvoters.csv", "rki-deaths.csv"}) {
    EXPECT_EQ(read_layout({shared_path("data") / name}).warnings, Cells{}) << name;
  }
}

}  // namespace
}  // namespace leakbound
