// The text of cells: Unicode forms, lookalikes, and weights as spreadsheets write them.

#include <random>
#include <string>

#include "base/cell_text.h"
#include "table/read_fixture.h"

namespace leakbound {
namespace {

using std::string_literals::operator""s;

TEST_F(Read, UnifiesTheFormsOfOneText) {
  EXPECT_EQ(
      totals("a,b\nZoë 1,x\nZoe\u0308 1,x\n\u00a0Zoë\u00a01\u200b,x\nＺoë １,x\nZoë 1\0,x\n"s),
      (Totals{{{"Zoë 1", "x"}, "5"}}));
  EXPECT_EQ(tidied("０．７５"), "0.75");
  for (const char* kept : {"4 ㎡, 26 µm", "👩\u200d🎨", "ガェ（株）", "a\tb"}) {
    EXPECT_EQ(tidied(kept), kept);
  }
}

TEST_F(Read, RefusesLookalikesUntilTold) {
  const std::string text = "a,b\nMale,1\nmale,1\nMale,1.0\nMale.,01\n";
  EXPECT_TRUE(refuses(text, "line 5: column 'a' has 'Male.' beside 'Male', which differs only"));
  EXPECT_TRUE(refuses("a\nÄrztin\närztin\närztin\n", "line 2: column 'a' has 'Ärztin' beside"));
  EXPECT_TRUE(refuses("a\nO'Neil\nO’Neil\n", "--spellings merge to count them as one value"));
  EXPECT_TRUE(refuses(text, "line 4: column 'b' has '1.0' beside '1'", {"b"}));
  EXPECT_TRUE(refuses(text, "--numbers keep to tell them apart", {"b"}));
  table.spellings = Lookalikes::kKeep;
  table.numbers = Lookalikes::kKeep;
  EXPECT_EQ(totals(text).size(), 4);
}

TEST_F(Read, LeavesCodesIdsAndQuantitiesAlone) {
  EXPECT_EQ(totals("a\n1\n01\n001\n\"1,000\"\n.\n\"\"\n", {"a"}).size(), 6);
  table.not_categories = {"A", "b"};
  const Totals apart = {{{"aB", "1.0"}, "1"}, {{"Ab", "1"}, "1"}};
  EXPECT_EQ(totals("a,b\naB,1.0\nAb,1\n"), apart);
}

TEST(CellText, WritesEachNumberInOneWay) {
  for (const auto& [text, standard] : std::initializer_list<std::pair<const char*, const char*>>{
           {"100", "100"},
           {"100.0", "100"},
           {"+1.50", "1.5"},
           {".5", "0.5"},
           {"5.", "5"},
           {"-0.0", "0"},
           {"-1,50", "-1.5"},
           {"1,234.50", "1234.5"},
           {"1.234,500", "1234.5"},
           {"1 234,5", "1234.5"},
           {"0,500", "0.5"},
           {"1.23450E+03", "1234.5"},
           {"15e-3", "0.015"},
           {"1e3", "1000"},
           {"9007199254740993.0", "9007199254740993"}}) {
    EXPECT_EQ(standard_number(text), standard) << text;
  }
  for (const char* text :
       {"", ".", "-", "01", "007.0", "1,500", "1.234.567", "1e", "e1", "12e345"}) {
    EXPECT_EQ(standard_number(text), std::nullopt) << text;
  }
}

/// A released file is read back by the same rules, and must keep its values.
TEST(CellText, ChangesNothingTheSecondTime) {
  const std::vector<std::string> pieces = {"A",      "ß", "İ", "e", "\u0301", " ", "\u00a0",
                                           "\u200b", ".", "1", "0", ",",      "-", "１",
                                           "ﬁ",      "²", "´", "’", "\t"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string text;
    for (auto count = random() % 6; count > 0; --count) {
      text += pieces[random() % pieces.size()];
    }
    const std::string tidy = tidied(text);
    ASSERT_EQ(tidied(tidy), tidy) << text;
  }
}

TEST_F(Read, ReadsWeightsWithEitherDecimalMark) {
  table.weight = "w";
  const Totals expected = {{{"x"}, "1236.75"}};
  EXPECT_EQ(totals("a;w\nx;1.234\nx; 2,75\n", {"a"}), expected);
  EXPECT_TRUE(says("decimal comma"));
  EXPECT_EQ(totals("a;w\nx;1\u00a0234,5\nx;2,25\n", {"a"}), expected);
  EXPECT_EQ(totals("a,w\nx,\"1,234.5\"\nx,2.25\n", {"a"}), expected);
  EXPECT_EQ(totals("a;w\nx;1234.5\nx;2.250\n", {"a"}), expected);
  EXPECT_TRUE(refuses("a;w\nx;7\nx;1.234\n", "line 3: the weight '1.234' may have decimals or"));
  EXPECT_TRUE(refuses("a,w\nx,\"1,234\"\n", "--weight-decimal"));
  EXPECT_TRUE(refuses("a;w\nx;1,5\nx;2.5\n", "line 3: the weight '2.5' is not a number with"));
  table.decimal_mark = ',';
  EXPECT_EQ(totals("a;w\nx;1.234\n", {"a"}), (Totals{{{"x"}, "1234"}}));
  table.decimal_mark = '.';
  EXPECT_EQ(totals("a;w\nx;1.234\n", {"a"}), (Totals{{{"x"}, "1.234"}}));
}

}  // namespace
}  // namespace leakbound
