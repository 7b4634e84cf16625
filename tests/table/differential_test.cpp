// Whatever the instruction set, the chunks and the threads, a file must give the same counts or the
// same error as the plain scanner gives on one chunk.

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <array>
#include <random>
#include <string>

#include "base/text.h"
#include "leakbound/error.h"
#include "support/files.h"
#include "table/count/tally.h"

namespace leakbound {
namespace {

struct Case {
  std::string text;
  Columns columns;
  std::optional<std::string> weight;
  std::size_t max_row_bytes = kMaxRowBytes;
  /// Known when the text was left undamaged.
  std::optional<Counts> expected;
};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  Case next() {
    Case result;
    const std::size_t width = 1 + below(below(4) == 0 ? 70 : 4);
    const std::size_t first = below(width);
    const std::size_t second = below(width);
    const bool weighted = first != second && below(3) == 0;
    result.columns = {std::to_string(first + 1)};
    if (weighted) {
      result.weight = std::to_string(second + 1);
    } else if (first != second) {
      result.columns.push_back(std::to_string(second + 1));
    }
    Counts counts(result.columns);
    oddness_ = below(3) * below(10);
    // Some texts are several times as long as the index.
    const std::size_t most_rows = below(100) == 0 ? kMostIndexedBytes / 2 / width : 30;
    const std::string line_end = std::array{"\n", "\r\n", "\r"}[below(3)];
    for (std::size_t rows = 1 + below(most_rows); rows > 0; --rows) {
      Cells row(width);
      for (std::size_t i = 0; i < width; ++i) {
        row[i] = weighted && i == second ? std::to_string(1 + below(9)) + ".25" : cell();
        result.text += spelled(row[i], width == 1) + (i + 1 < width ? "," : line_end);
      }
      result.text += width > 1 && below(10) == 0 ? line_end : "";
      counts.add(result.columns.size() == 1 ? Cells{row[first]} : Cells{row[first], row[second]},
                 weighted ? Weight::parse(row[second]) : Weight(1));
    }
    result.text.resize(result.text.size() - below(2) * line_end.size());
    if (below(2) == 0) {
      result.expected = counts;
    } else {
      damage(result);
    }
    return result;
  }

  std::size_t below(std::size_t bound) { return random_() % bound; }

 private:
  std::string cell() {
    std::string text(below(below(8) == 0 ? 90 : 4), 'a');
    for (char& c : text) {
      c = below(100) < oddness_ ? ",\"\"\n\r"[below(5)] : "ab"[below(2)];
    }
    return text;
  }

  std::string spelled(const std::string& text, bool alone) {
    const bool must_quote = text.starts_with('"') || (alone && text.empty()) ||
                            text.find_first_of(",\r\n") != std::string::npos;
    if (!must_quote && below(20) >= oddness_) {
      return text;
    }
    std::string quoted = "\"";
    for (const char c : text) {
      quoted.append(c == '"' ? 2 : 1, c);
    }
    return quoted + '"';
  }

  void damage(Case& damaged) {
    for (std::size_t edits = below(4); edits > 0; --edits) {
      damaged.text[below(damaged.text.size())] = ",,\"\"\n\r x\x81"[below(9)];
    }
    if (below(3) == 0) {
      damaged.max_row_bytes = 10 + below(150);
    }
  }

  std::mt19937 random_;
  std::size_t oddness_ = 0;
};

std::string listing(const Counts& counts) {
  std::string text;
  for (const auto& [cells, weight] : counts) {
    for (const std::string& cell : cells) {
      text += cell + "/";
    }
    text += weight.to_string() + "\n";
  }
  return text;
}

std::string outcome(const Table& table, const Columns& columns, const ReadSettings& settings) {
  try {
    const OpenTable file(table, settings);
    const Counts counts = Tally(file, columns).count_all();
    return listing(counts) + std::string(file.findings().empty_rows, '-');
  } catch (const InputError& error) {
    return std::string("error: ") + error.what();
  }
}

class Differential : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(Differential, AgreesWithThePlainScannerOnOneChunk) {
  const TempDir dir;
  Generator generator(static_cast<unsigned>(GetParam() % 1009));
  int errors = 0;
  for (int round = 0; round < 300; ++round) {
    const Case c = generator.next();
    SCOPED_TRACE(printable(c.text));
    Table table{dir.write(std::to_string(round), c.text), ',', false, c.weight, 1};
    // Half of the damaged texts are read with every guess left on.
    if (c.expected || round % 2 == 0) {
      table.skip_lines = 0;
      table.keep_empty_rows = true;
      table.exact_text = true;
    } else {
      table.separator.reset();
      table.header = round % 4 == 1;
      table.rename = {{1, "1"}};
    }
    // Random cells can look like rows. Only the damaged texts are checked for that.
    table.allow_rows_in_cells = c.expected.has_value();
    const std::size_t whole = c.text.size() + 1;
    const std::string plain = outcome(table, c.columns, {false, whole, c.max_row_bytes});
    if (c.expected) {
      ASSERT_EQ(plain, listing(*c.expected));
    }
    errors += plain.starts_with("error: ") ? 1 : 0;

    ASSERT_EQ(outcome(table, c.columns, {true, whole, c.max_row_bytes}), plain);
    const std::size_t tiny = 1 + whole / 1000 + generator.below(20);
    ASSERT_EQ(outcome(table, c.columns, {round % 2 == 0, tiny, c.max_row_bytes}), plain) << tiny;
    table.threads = 2 + round % 3;
    const std::size_t part = 1 + whole / (2 + generator.below(12));
    ASSERT_EQ(outcome(table, c.columns, {true, part, c.max_row_bytes}), plain) << part;
  }
  EXPECT_GT(errors, 40);
}

INSTANTIATE_TEST_SUITE_P(EveryTarget, Differential,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()),
                         [](const auto& target) { return hwy::TargetName(target.param); });

TEST(WeightSum, AgreesWithWeight) {
  Generator generator(1);
  WeightSum sum;
  Weight expected;
  int accepted = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string text(generator.below(24), '0');
    for (char& c : text) {
      c = "0000123456789."[generator.below(14)];
    }
    text += generator.below(3) == 0 ? "e-" + std::to_string(generator.below(45)) : "";
    const auto fixed = FixedWeight::parse(text);
    if (!fixed) {
      continue;
    }
    ++accepted;
    WeightSum alone;
    alone.add(*fixed);
    ASSERT_EQ(alone.total(), Weight::parse(text)) << text;
    ASSERT_EQ(fixed->fraction == 0, alone.total().count().has_value()) << text;
    if (fixed->whole < 1'000'000) {
      sum.add(*fixed);
      expected += Weight::parse(text);
    }
  }
  EXPECT_GT(accepted, 5'000);
  EXPECT_EQ(sum.total(), expected);
}

}  // namespace
}  // namespace leakbound
