#include "base/text.h"

#include <gtest/gtest.h>

#include <string>

namespace leakbound {
namespace {

TEST(Text, RecognisesUtf8) {
  EXPECT_TRUE(is_utf8("Thüringen 東京"));
  for (const char* text :
       {"Th\xfcringen", "\xc3", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}) {
    EXPECT_FALSE(is_utf8(text)) << printable(text);
  }
}

TEST(Text, EscapesWhatWouldDisturbATerminal) {
  EXPECT_EQ(printable("Thüringen"), "Thüringen");
  EXPECT_EQ(printable("a\tb\r\n\x1b[2J"), R"(a\tb\r\n\x1b[2J)");
  EXPECT_EQ(printable("Th\xfcringen\xc2\x9b"), R"(Th\xfcringen\u009b)");
}

TEST(Text, ShortensBetweenCharacters) {
  std::string text = "x";
  for (int i = 0; i < 500; ++i) {
    text += "ü";
  }
  const std::string shown = in_quotes(text + "end");
  EXPECT_LT(shown.size(), 130);
  EXPECT_TRUE(shown.starts_with("'xü") && shown.ends_with("üend'")) << shown;
  EXPECT_EQ(shown.find('\\'), std::string::npos);
}

TEST(Text, DescribesCells) {
  EXPECT_EQ(describe_cells({"a"}), "'a'");
  EXPECT_EQ(describe_cells({"a", ""}), "('a', '')");
}

}  // namespace
}  // namespace leakbound
