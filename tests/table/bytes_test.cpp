// From the bytes of a file to its text: encodings, compression and pipes.

#include <sys/stat.h>

#include <random>
#include <string>
#include <thread>

#include "io/compression.h"
#include "table/read_fixture.h"

namespace leakbound {
namespace {

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit & 0xffU);
    bytes += static_cast<char>(big_endian ? unit & 0xffU : unit >> 8U);
  }
  return bytes;
}

std::string packed(std::string_view text, Compression compression) {
  return Compressor::make(compression)->pack(text, true);
}

TEST_F(Read, ReadsUtf16WithOrWithoutAMark) {
  // Long enough for a piece of the file to end inside a pair of surrogates.
  std::u16string text = u"a\tb\r\n";
  for (int row = 0; row < 60'000; ++row) {
    text += u"ü\t😀x\r\n";
  }
  for (const bool big_endian : {false, true}) {
    for (const std::u16string& whole : {text, u'\ufeff' + text}) {
      EXPECT_EQ(totals(utf16(whole, big_endian)), (Totals{{{"ü", "😀x"}, "60000"}}));
      EXPECT_TRUE(says(big_endian ? "UTF-16BE (--encoding)" : "UTF-16LE (--encoding)"));
    }
  }
  EXPECT_TRUE(refuses(utf16(u"\ufeffa\nx\n", false) + 'y', "line 3: the text is not UTF-16LE"));
}

TEST_F(Read, ReadsWindows1252WhereverItsFirstAccentIs) {
  EXPECT_EQ(totals("Gr\xf6\xdf,b\n\x80,x\n", {"Größ"}), (Totals{{{"€"}, "1"}}));
  std::string text = "a,b\n";
  for (int row = 0; row < 20'000; ++row) {
    text += "xx,y\n";
  }
  EXPECT_EQ(totals(text + "\xfc,y\n", {"a"}), (Totals{{{"xx"}, "20000"}, {{"ü"}, "1"}}));
  EXPECT_EQ(read_layout(table).encoding, "Windows-1252");
  EXPECT_TRUE(refuses(text.insert(4, "é,y\n") + "\xfc,y\n", "line 20003: in column 'a', the cell"));
}

TEST_F(Read, ObeysAGivenEncoding) {
  table.encoding = "windows-1251";
  EXPECT_EQ(totals("a\n\xe4\xe0\n", {"a"}), (Totals{{{"да"}, "1"}}));
  table.encoding = "utf8";
  EXPECT_TRUE(refuses("a\n\xe4\xe0\n", "is not UTF-8"));
}

TEST_F(Read, UnpacksEveryFrameAndRefusesADamagedOne) {
  std::mt19937 random(1);
  std::string text = "a,b\n";
  for (int row = 0; row < 70'000; ++row) {
    text += "x," + std::to_string(random()) + '\n';
  }
  for (const Compression compression : {Compression::kGzip, Compression::kZstd}) {
    const std::string first = packed(text, compression);
    EXPECT_EQ(totals(first + packed("y,1\n", compression), {"a"}),
              (Totals{{{"x"}, "70000"}, {{"y"}, "1"}}));
    EXPECT_TRUE(says(compression_name(compression)));
    EXPECT_EQ(totals(packed(utf16(u"a\nü\n", false), compression), {"a"}), (Totals{{{"ü"}, "1"}}));
    for (const std::size_t size : {std::size_t{4}, first.size() / 2, first.size() - 1}) {
      EXPECT_TRUE(refuses(first.substr(0, size), "cut short")) << size;
    }
    std::string damaged = first;
    damaged[first.size() / 2] ^= 1;
    EXPECT_TRUE(refuses(damaged, "damaged"));
    EXPECT_TRUE(refuses(first + "y,1\n", "damaged"));
  }
}

TEST_F(Read, ReadsAPipeOnceForEveryCopyOfTheTable) {
  table.path = dir / "pipe";
  ASSERT_EQ(::mkfifo(table.path.c_str(), 0600), 0);
  const Table copy = table;
  const std::jthread writer([&] { write_file(dir / "pipe", "a;b\nx;1\nx;2\n"); });
  EXPECT_EQ(read_layout(table).separator, ';');
  EXPECT_EQ(count(table, {"a"}).total(), Weight(2));
  EXPECT_EQ(count(copy, {"b"}).size(), 2);
}

}  // namespace
}  // namespace leakbound
