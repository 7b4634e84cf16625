// Frames that keep several threads busy. ThreadSanitizer runs these too.

#include "arrow/frames.h"

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "base/parallel.h"
#include "io/temporary.h"
#include "leakbound/key.h"
#include "leakbound/leakbound.h"
#include "support/files.h"

namespace leakbound {
namespace {

constexpr std::size_t kRows = 30'000;

Table people(unsigned threads) {
  std::vector<std::int64_t> ids;
  Values secrets;
  Values jobs;
  for (std::size_t row = 0; row < kRows; ++row) {
    ids.push_back(static_cast<std::int64_t>(row));
    secrets.emplace_back(row % 7 < 1 + row % 5 ? "f" : "m");
    // New ways of writing a value keep coming.
    jobs.emplace_back("job " + std::to_string(row % 5) + std::string(row / 4000, ' '));
  }
  Table table =
      frame({{"id", numbers("l", ids)}, {"s", strings(secrets)}, {"y", views(jobs)}}, 500);
  table.threads = threads;
  return table;
}

class ThreadedFrames : public testing::Test {
 protected:
  ThreadedFrames() { create_key(dir / "key"); }

  [[nodiscard]] std::vector<Cells> released(const Table& table) const {
    const auto sink = std::make_shared<TestSink>();
    release(table, mechanism, Destination{.sink = sink}, {.key = dir / "key", .id = "id"});
    return sink->rows;
  }

  TempDir dir;
  Counts counts = count(people(1), {"s", "y"});
  Mechanism mechanism =
      design(counts, {.secret = {"s"}, .useful = {"y"}, .criterion = {.epsilon = 0.1}}).mechanism;
};

TEST_F(ThreadedFrames, AreCountedAndReleasedAsOnOneThread) {
  EXPECT_EQ(count(people(4), {"s", "y"}), counts);
  const std::vector<Cells> expected = released(people(1));
  EXPECT_EQ(expected.size(), kRows);
  EXPECT_EQ(released(people(4)), expected);
}

TEST_F(ThreadedFrames, CallersMayShareATableAndAMechanism) {
  const Table table = people(2);
  const std::vector<Cells> expected = released(table);
  parallel_for(3, 3, [&](std::size_t caller) {
    EXPECT_EQ(released(table), expected);
    const auto path = dir / (std::to_string(caller) + ".json");
    mechanism.save(path);
    mechanism.save(path);
    EXPECT_EQ(Mechanism::load(path).spec(), mechanism.spec());
  });
}

TEST(ThreadedTemporaries, KeepTheirOwnNames) {
  const TempDir dir;
  parallel_for(200, 4, [&](std::size_t task) {
    const Temporary hidden(dir / "file");
    write_file(hidden.path(), std::to_string(task));
    EXPECT_EQ(read_file(hidden.path()), std::to_string(task));
  });
  EXPECT_TRUE(dir.names().empty());
}

}  // namespace
}  // namespace leakbound
