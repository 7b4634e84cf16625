// Separators, titles, empty rows and headers, as programs and people save them.

#include <string>

#include "table/read_fixture.h"

namespace leakbound {
namespace {

const Totals kClean = {{{"x", "01"}, "2"}, {{"y", "2"}, "1"}};

TEST_F(Read, SaysNothingOfAPlainFile) {
  EXPECT_EQ(totals("\xef\xbb\xbf"
                   "a,b\r\nx,01\r\n\r\ny,2\r\nx,01\r\n\r\n"),
            kClean);
  EXPECT_EQ(remarks(), "");
}

TEST_F(Read, FindsTheTableHoweverItIsLaidOut) {
  for (const auto& [text, note] : std::initializer_list<std::pair<const char*, const char*>>{
           {"sep=;\na;b\nx;01\ny;2\nx;01\n", "semicolon"},
           {"\"sep=#\"\r\na#b\nx#01\ny#2\nx#01\n", "separator is '#'"},
           {"a:b\nx:01\ny:2\nx:01\n", "separator is ':'"},
           {"  a     b\n  x    01  \n \n y \t 2\n\"x\" 01\n", "separator is space (--sep)"},
           {"a b c\nx 01 1,5\ny 2 2,5\nx 01 3,5\n", "space"},
           {"Staff, 2024\n\na  b  c\nx  01 u\ny  2  v\nx  01 w\n", "skipped 2 lines"},
           {"Staff\na,b\nx,01\ny,2\nx,01\n", "skipped 1 line above the table, 'Staff' (--skip)"},
           {"Staff report\na, b\nx, 01\ny, 2\nx, 01\n", "skipped 1 line"},
           {"Staff,\n,\na,b\nx,01\ny,2\nx,01\n", "skipped 2 lines"},
           {"Staff, all sites\na;b\nx;01\ny;2\nx;01\n", "skipped 1 line"},
           {"Staff, all sites, 2024\na,b\nx,01\ny,2\nx,01\n", "skipped 1 line"},
           {"\"Staff\" report\na,b\nx,01\ny,2\nx,01\n", "skipped 1 line"},
           {"# Exported: 2024\n# Source: HR, payroll\na,b\nx,01\ny,2\nx,01\n", "skipped 2 lines"},
           {"Source:,HR\n\na,b\nx,01\ny,2\nx,01\n", "skipped 2 lines"},
           {"Table 1: staff; all sites\nHR\n\na;b\nx;01\ny;2\nx;01\n", "skipped 3 lines"},
           {"Who,,What\na,b,c\nx,01,u\ny,2,v\nx,01,w\n", "skipped 1 line"},
           {"Staff,,,\na,b,2023,2024\nx,01,1,1\ny,2,1,2\nx,01,3,1\n", "skipped 1 line"},
           {"a,b\nx,01\n,\n  \ny,2\n , \nx,01\n,,,\n\x1a", "skipped 3 empty rows (--empty-rows)"},
           {"a , b\n x,01 \n \"y\" , \"2\"\n\"x \",\t01\n", "trimmed cells"},
       }) {
    EXPECT_EQ(totals(text), kClean) << text;
    EXPECT_TRUE(says(note)) << text;
  }
}

TEST_F(Read, TakesNoHeaderOrRowForATitle) {
  for (const char* text : {
           ",a,b\nr1,x,01\nr2,y,2\nr3,x,01\n",
           ",,a,b\np,r1,x,01\nq,r2,y,2\nq,r3,x,01\n",
           "a,b\n\nx,01\n\ny,2\n\nx,01\n",
           "a,,b\nx,u,01\ny,v,2\nx,w,01\n",
           "#,a,b\n1,x,01\n2,y,2\n3,x,01\n",
           "a,b,,,,\nx,01,,,,\ny,2,,,,\nx,01,p,q,r,s\n",
           "a,b,tags\nx,01,p|q\ny,2,r|s\nx,01,p|q\n",
       }) {
    EXPECT_EQ(totals(text), kClean) << text;
    EXPECT_EQ(remarks(), "") << text;
  }
  EXPECT_EQ(totals("a\nHead nurse\nChief cook\n", {"a"}).size(), 2);
  EXPECT_EQ(totals("job title\nHead nurse\nCook\n", {"job title"}).size(), 2);
  EXPECT_EQ(totals("a\n12:30:00\n13:00:00\n", {"a"}).size(), 2);
  EXPECT_TRUE(refuses("a,b\n1,2,3\n4,5,6\n", "line 2: the row has 3 cells"));
  table.header = false;
  EXPECT_EQ(totals("x,,,\ny,1,2,3\nz,1,2,3\n", {"1"}).size(), 3);
}

TEST_F(Read, FindsTitlesAboveATableWithoutAHeader) {
  table.header = false;
  std::string rows("x\0,1,2,3\n", 9);
  for (int row = 1; row < 12; ++row) {
    rows += "x,1,2,3\n";
  }
  for (const char* titles : {"", "Staff\n", "Staff report,,,\n,,,\n"}) {
    EXPECT_EQ(totals(titles + rows, {"1"}), (Totals{{{"x"}, "12"}})) << titles;
  }
  EXPECT_TRUE(says("'Staff report,,,' (--skip)"));
  EXPECT_EQ(totals("y,,,\n" + rows + "z,,,\n", {"1"}).size(), 3);
}

TEST_F(Read, DropsATrailingSeparator) {
  for (const char* text : {
           "a,b,\nx,01,\ny,2,\nx,01,\n",
           "a,b\nx,01,\ny,2,\nx,01,\n",
           "a,b,\nx,01\ny,2\nx,01\n",
           "\"a\",\"b\",\"\"\n\"x\",\"01\",\"\"\n\"y\",\"2\",\"\"\n\"x\",\"01\",\"\"\n",
           "a, b\nx, 01, \ny, 2, \nx, 01, \n",
       }) {
    EXPECT_EQ(totals(text), kClean) << text;
    EXPECT_EQ(read_layout(table).columns, (Columns{"a", "b"})) << text;
  }
  EXPECT_EQ(totals("a,b\nx,1\nx,1,\nx,1\nx,1,,\nx,1\n"), (Totals{{{"x", "1"}, "5"}}));
}

TEST_F(Read, TellsAShiftedRowFromATrailingSeparator) {
  EXPECT_TRUE(refuses("a,b,note\nx,1,ok\nSmith, J,2,\ny,3,ok\n", "line 3: the row has 4 cells"));
  std::string text = "a,b\n";
  for (int row = 0; row < 300; ++row) {
    text += "x,1,\n";
  }
  EXPECT_TRUE(refuses(text + "x,y,1\n", "line 302: the row has 3 cells"));
}

TEST_F(Read, ObeysTheFlagsThatOverruleAGuess) {
  EXPECT_TRUE(
      refuses("p,q\na,b\nx,01\n", "line 2 has that name; if it is the header, give --skip 1"));
  table.skip_lines = 1;
  table.skip_after_header = 1;
  table.skip_last = 2;
  EXPECT_EQ(totals("p,q\na,b\nname,kg\nx,01\ny,2\nx,01\r\nTotal,4\r\n,\r\nSource: HR\r\n\r\n"),
            kClean);
  EXPECT_EQ(remarks(), "");
  table = {.path = {}, .keep_empty_rows = true};
  EXPECT_EQ(totals("a,b\n,\n\n , \nx,\n"), (Totals{{{"", ""}, "2"}, {{"x", ""}, "1"}}));
  table.keep_empty_rows = false;
  EXPECT_EQ(totals("a\nx\n\n\"\"\n", {"a"}), (Totals{{{""}, "1"}, {{"x"}, "1"}}));
  EXPECT_EQ(read_layout(table).empty_rows, 1);
}

TEST_F(Read, WarnsOfRowsThatAreNoData) {
  const std::string rows = "x,1,u\ny,2,v\nx,3,u\ny,4,v\nx,5,u\n";
  for (const auto& [text, warning] : std::initializer_list<std::pair<std::string, const char*>>{
           {"a,b,c\n" + rows + "TOTAL:,15,\n", "totals, and was counted as data; to leave it out"},
           {"a,b,c\n" + rows + ",15,Summe\n,,\nSource: HR,,\n", "--skip-last 2"},
           {"a,b,c\n" + rows + "Source: HR,,\n", "looks like a note"},
           {"a,b,c\n,kg,\n" + rows, "--skip-after-header 1"},
           {"a,b,c\n" + rows + "a,b,c\nx,6,u\n", "repeats the names"},
       }) {
    totals(text);
    EXPECT_TRUE(says(warning)) << text;
  }
  totals("a,b,c\nx,NA,u\n" + rows + "Total care,6,u\n");
  EXPECT_EQ(remarks(), "");
  EXPECT_TRUE(
      refuses("```csv\na,b,c\n" + rows + "```\n", "'```'. If it is a note below the table"));

  table.weight = "b";
  EXPECT_TRUE(refuses("a,b,c\n,kg,\n" + rows, "--skip-after-header leaves out a row of units"));
  table.weight.reset();

  holding("x,0,u\n" + rows);
  EXPECT_TRUE(says("looks like a row of data; if it is one, give --no-header"));
  EXPECT_TRUE(refuses(rows, "give --no-header", {"3"}));
  table.header = false;
  holding("a,b,c\n" + rows);
  EXPECT_TRUE(says("leave out --no-header"));
}

TEST_F(Read, FindsAColumnInAnyCaseAndNamesItAsAsked) {
  const Counts counts = count(holding(" SEX ,A\xcc\x88rzte\nf,1\n"), {"Sex", "ärzte"});
  EXPECT_EQ(counts.columns(), (Columns{"Sex", "ärzte"}));
  EXPECT_EQ(totals("Region Name\nx\n", {"region_name"}), (Totals{{{"x"}, "1"}}));
  EXPECT_EQ(totals("A,a\nx,y\n", {"a"}), (Totals{{{"y"}, "1"}}));
  EXPECT_TRUE(refuses("a,b\nx,y\n", "'a' and 'A' are the same column", {"a", "A"}));
  table.weight = "N";
  EXPECT_EQ(totals("a,n\nx,3\n", {"a"}), (Totals{{{"x"}, "3"}}));
  EXPECT_TRUE(fails_with([&] { totals("a,n\nx,3\n", {"n"}); }, {"both the weight and"}));
}

TEST_F(Read, SettlesDuplicateNamesByRenaming) {
  EXPECT_TRUE(refuses("a,a\nx,y\n", "--rename 2=other"));
  EXPECT_TRUE(refuses("JOB,Job\nx,y\n", "columns 1 and 2 are both named 'job'", {"job"}));
  table.rename = {{2, "b"}};
  EXPECT_EQ(totals("a,a\nx,y\n"), (Totals{{{"x", "y"}, "1"}}));
}

}  // namespace
}  // namespace leakbound
