// The right answers for the kinds of input on which the targets have found a parser at fault.

#include <gtest/gtest.h>

#include <string>

#include "base/cell_text.h"
#include "store/secret_key.h"
#include "support/files.h"

namespace leakbound {
namespace {

class KeyRecord : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_EQ(use(1), "");
    line = read_file(record);
  }

  /// The warnings about a use of the key with that mechanism.
  std::string use(unsigned char mechanism) {
    std::string all;
    for (const std::string& warning : spell_each(record_use(key, Digest{mechanism}))) {
      all += warning;
    }
    return all;
  }

  TempDir dir;
  SecretKey key{dir.write("key", "0123456789abcdefghijklmnopqrstuv")};
  std::filesystem::path record = dir / "key.used";
  std::string line;
};

TEST_F(KeyRecord, GoesOnAfterALineThatWasCutShort) {
  for (const std::size_t size : {1, 17, 18, 19, 51, 82}) {
    write_file(record, line.substr(0, size));
    EXPECT_EQ(use(1), "") << size;
    EXPECT_EQ(read_file(record), line.substr(0, size) + '\n' + line);
    EXPECT_EQ(use(1), "") << size;
    EXPECT_NE(use(2).find("another mechanism"), std::string::npos) << size;
  }
}

TEST_F(KeyRecord, KnowsALineWhateverEndsIt) {
  const std::string bare = line.substr(0, line.size() - 1);
  for (const std::string& text : {bare, bare + "\r\n", line + '\n', bare.substr(0, 30) + line}) {
    write_file(record, text);
    EXPECT_EQ(use(1), "") << text;
    EXPECT_EQ(read_file(record), text);
    EXPECT_NE(use(2).find("another mechanism"), std::string::npos) << text;
    EXPECT_EQ(use(1), use(2)) << text;
  }
}

TEST_F(KeyRecord, IsNoFileOfLongLines) {
  const std::string text = "leakbound-key-use " + std::string(1000, 'x');
  write_file(record, text);
  EXPECT_NE(use(1).find("some other file"), std::string::npos);
  EXPECT_EQ(read_file(record), text);
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  for (; times > 0; --times) {
    all += text;
  }
  return all;
}

// Sorting these by swapping neighbours would take many minutes.
TEST(CellText, OrdersAnyNumberOfAccents) {
  constexpr std::size_t kPairs = 200'000;
  const std::string tidy = "\u00e9" + repeated("\u0316", kPairs) + repeated("\u0301", kPairs - 1);
  EXPECT_TRUE(tidied("e" + repeated("\u0301\u0316", kPairs)) == tidy);
  EXPECT_TRUE(standard_spelling("E" + repeated("\u0301\u0316", kPairs)) == tidy);
}

}  // namespace
}  // namespace leakbound
