#include "table/count/tuple_index.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>
#include <string>

#include "table/csv/csv_index.h"

namespace leakbound {
namespace {

constexpr std::size_t kRows = 20'000;

/// Zeros but for one byte, at sizes on both sides of what the index handles as whole words.
std::string random_cell(std::mt19937& random) {
  constexpr std::array<std::size_t, 9> kSizes = {0, 1, 2, 8, 9, 23, 24, 25, 49};
  std::string cell(kSizes[random() % kSizes.size()], '\0');
  if (!cell.empty() && random() % 2 == 0) {
    cell[random() % cell.size()] = 'a';
  }
  return cell;
}

class TupleIndexOfWidth : public testing::TestWithParam<std::size_t> {};

TEST_P(TupleIndexOfWidth, NumbersTuplesAsAMapDoes) {
  const std::size_t width = GetParam();
  std::mt19937 random(width);
  std::string text;
  std::vector<CellSpan> cells;
  std::map<Cells, std::size_t> known;
  std::vector<std::size_t> expected;
  while (expected.size() < kRows) {
    Cells tuple(width);
    for (std::string& cell : tuple) {
      cell = random_cell(random);
      cells.push_back(
          {static_cast<std::uint32_t>(text.size()), static_cast<std::uint32_t>(cell.size())});
      text += cell;
    }
    expected.push_back(known.try_emplace(tuple, known.size()).first->second);
  }
  text.append(kTextPadding, 'x');

  TupleIndex index;
  std::vector<std::size_t> numbers(kRows);
  for (std::size_t row = 0; row < kRows; ++row) {
    row += index.find_each(text.data(), std::span(cells).subspan(row * width),
                           std::span(numbers).subspan(row));
    if (row < kRows) {
      numbers[row] = index.insert(text.data(), std::span(cells).subspan(row * width, width));
    }
  }
  EXPECT_EQ(numbers, expected);
  for (const auto& [tuple, number] : known) {
    ASSERT_EQ(index.tuple(number, width), tuple);
  }
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutALoopOfItsOwn, TupleIndexOfWidth,
                         testing::Values(1, 2, 3, 4));

}  // namespace
}  // namespace leakbound
