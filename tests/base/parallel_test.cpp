#include "base/parallel.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

namespace leakbound {
namespace {

TEST(ParallelFor, RunsEachTaskOnce) {
  std::vector<int> runs(100);
  parallel_for(runs.size(), 3, [&](std::size_t index) { ++runs[index]; });
  EXPECT_EQ(runs, std::vector<int>(100, 1));
}

TEST(ParallelFor, RethrowsTheErrorOfTheLowestIndex) {
  try {
    parallel_for(100, 3, [](std::size_t index) {
      if (index >= 40) {
        throw std::runtime_error(std::to_string(index));
      }
    });
    FAIL() << "no error was thrown";
  } catch (const std::runtime_error& error) {
    EXPECT_STREQ(error.what(), "40");
  }
}

}  // namespace
}  // namespace leakbound
