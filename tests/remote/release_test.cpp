// A release of a remote table, with this process in the place of Spark.

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <list>

#include "arrow/frames.h"
#include "leakbound/key.h"
#include "release/remote/partition_draw.h"
#include "sampling/release_fixture.h"
#include "support/errors.h"
#include "table/count/weight_digits.h"
#include "table/read/remote_source.h"

namespace leakbound {
namespace {

using Partition = std::vector<Cells>;

std::shared_ptr<const ArrowSource> source_of(const Partition& rows,
                                             const std::vector<std::size_t>& positions,
                                             const Columns& names) {
  std::vector<std::pair<std::string, Column>> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    Values values;
    for (const Cells& row : rows) {
      values.emplace_back(column < positions.size() ? row[positions[column]] : "1");
    }
    columns.emplace_back(names[column], strings(values));
  }
  return frame(columns, 64).source;
}

struct Cluster : RemoteSource {
  [[nodiscard]] Columns columns() const override { return {"id", "s", "y"}; }
  void open(const std::vector<std::size_t>& /*positions*/,
            ArrowArrayStream& /*stream*/) const override {
    throw Error("the rows were fetched");
  }

  [[nodiscard]] std::shared_ptr<const ArrowSource> grouped(
      const RemoteCount& request, const TableCache& /*cache*/) const override {
    Partition all = only_counted;
    for (const Partition& rows : partitions) {
      all.insert(all.end(), rows.begin(), rows.end());
    }
    return source_of(all, request.positions, request.names);
  }

  [[nodiscard]] std::vector<Observation> rehearse(const RemotePlan& plan,
                                                  const TableCache& /*cache*/) const override {
    std::vector<Observation> all;
    lines.clear();
    draws.clear();
    for (std::size_t number = 0; number < partitions.size(); ++number) {
      const PartitionDraw& draw =
          draws.emplace_back(plan.mechanism, plan.rules, number,
                             source_of(partitions[number], plan.positions, plan.rules.columns));
      std::ranges::copy(draw.observations(partitions.size(), plan.most_groups),
                        std::back_inserter(all));
      lines.push_back(draw.lines());
      // An exact draw has no outputs until they are dealt.
      EXPECT_EQ(draw.shuffle_tags().size(), plan.rules.is_exact ? 0 : partitions[number].size());
    }
    return all;
  }

  void allot(const std::vector<Allotment>& allotments) const override {
    for (std::size_t number = 0; PartitionDraw & draw : draws) {
      std::vector<Allotment> own;
      std::ranges::copy_if(allotments, std::back_inserter(own),
                           [&](const Allotment& one) { return one.partition == number; });
      draw.deal(own);
      EXPECT_EQ(draw.shuffle_tags().size(), partitions[number].size());
      lines[number++] = draw.lines();
    }
  }

  [[nodiscard]] std::shared_ptr<const ArrowSource> with_cells(
      const std::string& /*encoder*/, const std::string& /*name*/,
      const std::vector<std::size_t>& /*positions*/, bool /*exact_text*/) const override {
    throw Error("cells were asked for");
  }
  void fetch(const std::vector<std::size_t>& /*positions*/,
             const TableCache& /*cache*/) const override {
    throw Error("the rows were fetched");
  }
  [[nodiscard]] std::vector<std::string> solve_parts(const std::vector<std::string>& /*parts*/,
                                                     const TableCache& /*cache*/) const override {
    throw Error("groups were formed");
  }

  std::vector<Partition> partitions;
  /// Rows that are gone by the rehearsal.
  Partition only_counted;
  mutable std::list<PartitionDraw> draws;
  mutable std::vector<std::vector<std::uint32_t>> lines;
};

class RemoteRelease : public ReleaseTest {
 protected:
  /// Two partitions of 400 rows, one for each secret.
  RemoteRelease() {
    for (const char* secret : {"f", "m"}) {
      Partition& rows = cluster->partitions.emplace_back();
      for (int row = 0; row < 400; ++row) {
        rows.push_back({secret + std::to_string(row), secret, row < 200 ? "a" : "b"});
      }
    }
  }

  Release rehearse() {
    sink = std::make_shared<TestSink>();
    return release(remote, certified(noisy_spec()), Destination{.sink = sink}, options);
  }

  /// With a mechanism that is certified on the cluster's rows, which are too many to expose anyone.
  Release rehearse_with_own_design() {
    Counts counts({"s", "y"});
    for (const Partition& rows : cluster->partitions) {
      for (const Cells& row : rows) {
        counts.add({row[1], row[2]});
      }
    }
    sink = std::make_shared<TestSink>();
    return release(remote, Mechanism::certify(counts, noisy_spec()), Destination{.sink = sink},
                   options);
  }

  std::shared_ptr<Cluster> cluster = std::make_shared<Cluster>();
  Table remote{.path = "<the frame>", .source = cluster};
  std::shared_ptr<TestSink> sink;
};

TEST_F(RemoteRelease, ChecksPartitionsAndOrderUnlessShuffled) {
  const Release result = rehearse();
  EXPECT_EQ(result.rows, 800U);
  EXPECT_EQ(result.partitioned_by, Columns{"s"});
  EXPECT_EQ(result.grouped_by, Columns{"y"});
  EXPECT_EQ(sink->rows, noisy_spec().outputs);

  options.shuffle = true;
  EXPECT_EQ(rehearse_with_own_design().warnings, std::vector<std::string>());
}

TEST_F(RemoteRelease, EachReleaseAndEachPartitionDrawsAfresh) {
  cluster->partitions[0].insert(cluster->partitions[0].end(), cluster->partitions[1].begin(),
                                cluster->partitions[1].end());
  cluster->partitions[1] = cluster->partitions[0];
  rehearse();
  const auto first = cluster->lines;
  EXPECT_NE(first[0], first[1]);
  rehearse();
  EXPECT_NE(cluster->lines[0], first[0]);
}

TEST_F(RemoteRelease, KeyedDrawsAreThoseOfTheCsvFile) {
  options.key = dir / "key";
  options.id = "id";
  create_key(*options.key);
  rehearse();
  std::string text = "id,s,y\n";
  std::vector<std::size_t> lines;
  for (std::size_t number = 0; number < 2; ++number) {
    for (const Cells& row : cluster->partitions[number]) {
      text += row[0] + ',' + row[1] + ',' + row[2] + '\n';
    }
    lines.insert(lines.end(), cluster->lines[number].begin(), cluster->lines[number].end());
  }
  run(text);
  EXPECT_EQ(groups(), lines);
}

TEST_F(RemoteRelease, AnExactDrawDealsEachPartitionItsExpectedRows) {
  options.draw = DrawMethod::kExact;
  rehearse_with_own_design();
  for (const std::vector<std::uint32_t>& lines : cluster->lines) {
    EXPECT_EQ(std::ranges::count(lines, 0), 125);
    EXPECT_EQ(std::ranges::count(lines, 1), 50 + 75);
    EXPECT_EQ(std::ranges::count(lines, 2), 25 + 125);
  }
  EXPECT_NE(cluster->lines[0], cluster->lines[1]);
  EXPECT_TRUE(fails_with([&] { rehearse(); }, {"was designed on"}));
}

TEST_F(RemoteRelease, RefusesChangedRowsUnseenValuesAndFiles) {
  EXPECT_TRUE(fails_with([&] { release(remote, certified(noisy_spec()), output); }, {".write"}));
  cluster->only_counted = {{"x", "f", "a"}};
  EXPECT_TRUE(fails_with([&] { rehearse(); }, {"the frame gave other rows"}));
  EXPECT_TRUE(sink->abandoned);
  cluster->only_counted = {{"x", "f", "z"}};
  EXPECT_TRUE(fails_with([&] { rehearse(); }, {"the frame: ", "'z'"}));
}

TEST(WeightDigits, CutsWeightsIntoRunsOfEighteenDigits) {
  Table table = frame({{"w", strings({"0", "18446744073709551615", "-1", "2.5e-19", "x"})}});
  table.threads = 1;
  const WeightDigits runs = weight_digits(OpenTable(table), false);
  EXPECT_EQ(runs.rows, (std::vector<std::int64_t>{0, 1, 1, 3}));
  EXPECT_EQ(runs.exponents, (std::vector<std::int64_t>{0, 18, 0, -36}));
  EXPECT_EQ(runs.digits,
            (std::vector<std::int64_t>{0, 18, 446'744'073'709'551'615, 250'000'000'000'000'000}));
  EXPECT_EQ(runs.invalid, "-1");
}

}  // namespace
}  // namespace leakbound
