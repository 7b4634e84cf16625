#include <gtest/gtest.h>

#include <memory>
#include <string>

#include "support/errors.h"
#include "support/files.h"
#include "table/read/decoding.h"

namespace leakbound {
namespace {

class Expansion : public testing::TestWithParam<Compression> {
 protected:
  /// Returns the text that is read back.
  std::string decoded(std::string_view text, const ExpansionLimits& limits) {
    table.path = dir_.write("t.csv", Compressor::make(GetParam())->pack(text, true));
    const auto file =
        decode_table(std::make_shared<InputFile>(table.path), table, {}, limits)->file;
    return file->text_at(0, file->size());
  }

  static std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) {
      all += text;
    }
    return all;
  }

  Table table;
  const ExpansionLimits early_check{.checked_bytes = kMebibyte};

 private:
  TempDir dir_;
};

TEST_P(Expansion, IsLimitedOnlyInSizeAndRatioTogether) {
  const std::string text = "s,y\n" + repeated("a,b\n", 100'000);
  EXPECT_TRUE(decoded(text, {.free_bytes = text.size(), .ratio = 10}) == text);
  EXPECT_TRUE(decoded(text, {.free_bytes = 0, .ratio = 100'000}) == text);
  EXPECT_TRUE(fails_with(
      [&] { decoded(text, {.free_bytes = text.size() - 1, .ratio = 10}); },
      {"t.csv' unpacks to more than 400003 bytes and more than 10 times", "unpack it first"}));
}

TEST_P(Expansion, AFaultNearTheStartIsFoundBeforeTheRestIsUnpacked) {
  const std::string text = "s,y\n" + repeated("a,b\n", 50'000) + "a\n" + repeated("a,b\n", 500'000);
  EXPECT_TRUE(fails_with([&] { decoded(text, early_check); }, {"line 50002: the row has 1 cell"}));
}

TEST_P(Expansion, TheCutOfTheCheckedStartIsNoFault) {
  table.allow_rows_in_cells = true;
  for (std::size_t shift = 0; shift < 4; ++shift) {
    const std::string text =
        "s,y" + std::string(3 * shift, 'y') + '\n' + repeated("a,\"b\n\nc,d\"\n", 150'000);
    EXPECT_TRUE(decoded(text, early_check) == text) << shift;
  }
}

TEST_P(Expansion, NorIsACutInsideACharacter) {
  using std::string_literals::operator""s;
  for (const std::string& header : {"\xff\xfes\0\n\0"s, "\xff\xfes\0s\0\n\0"s}) {
    const std::string rows = repeated("\x3d\xd8\0\xde\n\0\n\0"s, 200'000);
    EXPECT_TRUE(decoded(header + rows, early_check).ends_with(repeated("\U0001f600\n\n", 200'000)));
  }
}

TEST_P(Expansion, TheStartIsReadWithTheTablesOptions) {
  const std::string text = "s;y,z\n" + repeated("a;b\n", 300'000) + repeated("note\n", 100'000);
  table.separator = ';';
  table.skip_last = 100'000;
  EXPECT_TRUE(decoded(text, early_check) == text);
  table.separator = ',';
  table.skip_lines = 0;
  EXPECT_TRUE(fails_with([&] { decoded(text, early_check); }, {"line 2: the row has 1 cell"}));
}

INSTANTIATE_TEST_SUITE_P(Formats, Expansion,
                         testing::Values(Compression::kGzip, Compression::kZstd));

}  // namespace
}  // namespace leakbound
