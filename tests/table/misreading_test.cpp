// Files that are valid CSV, or nearly so, but whose plain reading puts a secret in another column.

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "table/count/tally.h"
#include "table/read_fixture.h"

namespace leakbound {
namespace {

TEST_F(Read, RefusesRowsBetweenTwoStrayQuotes) {
  for (const char* rows : {
           "2,F,\"\n3,M,x\n4,F,y\n5,M,\"\n",
           "2,F,\"tall\n3,M,x\n4,F,y\n5,M,5'10\"\n",
           "2,\"F,x\n3,M,x\n4,F,y\n5,M\",x\n",
           "\"2,F,x\n3,M,x\n4,F,y\n5\",M,x\n",
           "2,F,\"\r\n3,M,\"\"\r\n\r\n5,M,\"\r\n",
           "2, F, \"\n3, M, x\n4, F, y\n5, M, \"\n",
           "2,F,\"\n3,M,x\nNA,F,y,z\nNA,F,y\n5,M,\"\n",
       }) {
    const std::string text = fmt::format("id,a,b\n1,M,x\n{}6,F,x\n", rows);
    for (const char* column : {"id", "a", "b"}) {
      EXPECT_TRUE(refuses(text, "line 3: a quote opens here and closes on line", {column})) << rows;
    }
  }
  EXPECT_TRUE(refuses("id,a,b\n1,F,\"\n2,M,\"\n3,F,x\n",
                      "line 2: a quote opens here and closes on line 3"));
  EXPECT_TRUE(refuses("id,a,\"b\n1,F,x\n2,M,\"\n3,F,x\n", "line 1: a quote opens here"));
}

TEST_F(Read, RefusesStrayQuotesWithAnySeparator) {
  for (const char separator : {';', '\t', '|', ' '}) {
    std::string text = "id,a,b\n1,M,x\n2,F,\"\n3,M,x\n4,F,\"\n5,F,x\n";
    std::ranges::replace(text, ',', separator);
    EXPECT_TRUE(refuses(text, "line 3: a quote opens here and closes on line 5")) << text;
  }
}

TEST_F(Read, FindsStrayQuotesWhereverTheChunksAreCut) {
  std::string text = "id,a,b\n";
  for (int line = 2; line <= 9000; ++line) {
    const bool is_stray = line == 5000 || line == 5600;
    const char* honest = line % 7 == 0 ? R"("said, ""no""")" : "x";
    text += fmt::format("{},F,{}\n", line, is_stray ? "\"" : line < 5000 ? honest : "x");
  }
  holding(text);
  for (const bool vectorised : {true, false}) {
    for (const std::size_t chunk_bytes : {100U, 4099U, 1U << 20U}) {
      table.threads = chunk_bytes == 4099 ? 3 : 1;
      const OpenTable file(table, {.vectorised = vectorised, .chunk_bytes = chunk_bytes});
      EXPECT_TRUE(fails_with([&] { Tally(file, {"a"}).count_all(); },
                             {"line 5000: a quote opens here and closes on line 5600"}));
    }
  }
}

TEST_F(Read, AcceptsAddressesAndComments) {
  for (const char* text : {
           "a,b\nx,\"12 High St\nSpringfield, IL\"\n",
           "a,b\nx,\"Dear all\nyes, we met\nno, not again\nthanks, Ann\"\n",
           "a,b\nx,\"one\ntwo\n\nthree\"\n",
           "b,a\n\"Flat 2, High St\nLondon\",x\n",
           "id,a,b\n1,x,\"12 High St\nLondon,N1,UK\"\n",
           "id, a, b\n1, x, \"12 High St\nLondon, N1, UK\"\n",
           "a,\"Name\n(last, first)\"\nx,y\n",
           "a;b\nx;\"It rained,\nso we left\"\n",
       }) {
    EXPECT_EQ(totals(text, {"a"}), (Totals{{{"x"}, "1"}})) << text;
  }
  EXPECT_EQ(totals("a\n\"x\ny\nz\"\n", {"a"}), (Totals{{{"x\ny\nz"}, "1"}}));
}

TEST_F(Read, AcceptsRowsInACellWhenTold) {
  const char* text = "a,b\nx,\"p\nq,r\ns,t\"\n";
  EXPECT_TRUE(refuses(text, "give --allow-rows-in-cells"));
  table.allow_rows_in_cells = true;
  EXPECT_EQ(totals(text), (Totals{{{"x", "p\nq,r\ns,t"}, "1"}}));
}

const Totals kBesideRowNames = {{{"F", "x"}, "2"}, {{"M", "y"}, "1"}};

TEST_F(Read, ReadsRowNamesOnlyWhenTold) {
  for (const char* text : {
           "a\tb\n1\tF\tx\n2\tM\ty\n3\tF\tx\n",
           "a,b\nAnn,F,x\nBob,M,y\nEve,F,x\n",
           "a b\n1 F x\n2 M y\n3 F x\n",
           "\"a\" \"b\"\n\"1\" \"F\" \"x\"\n\"2\" \"M\" \"y\"\n\"3\" \"F\" \"x\"\n",
           "\"a\" \"b\" \"c\"\n\"Ann B\" \"F\" \"x\" \"p, q\"\n\"Bob\" \"M\" \"y\" NA\n"
           "\"Eve\" \"F\" \"x\" \"\"\n",
           "# Staff\na\tb\n1\tF\tx\n2\tM\ty\n3\tF\tx\n",
           "a\tb\tnote\n1\tF\tx\t\n2\tM\ty\t\n3\tF\tx\t\n",
           "\"a\" \"b\" \"c\"\n\"1\" \"F\" \"x\" \"\"\n\"2\" \"M\" \"y\" \"\"\n"
           "\"3\" \"F\" \"x\" \"\"\n",
           "id,a,b,note\n1,7,F,x,\n2,7,M,y,\n3,8,F,x,\n",
       }) {
    table.row_names.reset();
    EXPECT_TRUE(refuses(text, "row names, as R writes them, give --row-names yes")) << text;
    table.row_names = true;
    EXPECT_EQ(totals(text), kBesideRowNames) << text;
    EXPECT_EQ(totals(text, {"row.names"}).size(), 3) << text;
    EXPECT_TRUE(read_layout(table).warnings.empty()) << text;
  }
  EXPECT_EQ(totals("\"a\"\n\"1\" \"F\"\n\"2\" \"F\"\n", {"a"}), (Totals{{{"F"}, "2"}}));
}

TEST_F(Read, TellsATrailingSeparatorFromRowNames) {
  EXPECT_EQ(totals("a,b\nF,x,\nM,y,\nF,x,\n"), kBesideRowNames);
  EXPECT_EQ(totals("ID,a,b\n1,F,x,\n2,M,y,\n3,F,x,\n"), kBesideRowNames);
  EXPECT_EQ(totals("n,a,b,\n1,F,x,\n2,M,y,\n3,F,x,\n"), kBesideRowNames);
  const char* either = "n,a,b\n1,F,x,\n2,M,y,\n3,F,x,\n";
  EXPECT_TRUE(refuses(either, "if they end in a separator, give --row-names no"));
  table.row_names = false;
  EXPECT_EQ(totals(either), kBesideRowNames);
}

TEST_F(Read, TakesNoWordsOfOneColumnForRowNames) {
  EXPECT_EQ(totals("job title\nSenior head nurse\nChief night cook\n", {"job title"}).size(), 2);
}

TEST_F(Read, RefusesRowNamesThatAreNotThere) {
  table.row_names = true;
  EXPECT_TRUE(refuses("a,b\nF,x\nM,y\n", "the column that --row-names adds"));
  table.header = false;
  EXPECT_TRUE(fails_with([&] { totals("F,x\n", {"1"}); }, {"--row-names needs a header"}));
}

}  // namespace
}  // namespace leakbound
