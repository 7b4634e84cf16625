#include <gtest/gtest.h>

#include <algorithm>

#include "arrow/frames.h"
#include "leakbound/key.h"
#include "sampling/release_fixture.h"
#include "support/errors.h"
#include "table/read/respelling.h"
#include "table/read/table_cache.h"

namespace leakbound {
namespace {

class ArrowRelease : public ReleaseTest {
 protected:
  Release to_sink(const Table& rows, const MechanismSpec& spec = certain_spec()) {
    sink = std::make_shared<TestSink>();
    return release(rows, certified(spec), Destination{.sink = sink}, options);
  }

  std::shared_ptr<TestSink> sink;
  Table people = frame({{"id", numbers<double>("g", {1, 2, 3e15, 4})},
                        {"s", strings({"f", "m", "m", "f"})},
                        {"y", strings({"a", "b", "a", "b"})}});
  const Cells for_a{"u2", "a,b"};
  const Cells for_b{"u0", "a"};
};

TEST_F(ArrowRelease, GivesRowsInOrderAndThenCommits) {
  EXPECT_EQ(to_sink(people).left_out, (Columns{"id", "s"}));
  EXPECT_EQ(sink->columns, (Columns{"group", "y"}));
  EXPECT_EQ(sink->rows, (std::vector{for_a, for_b, for_a, for_b}));
  EXPECT_EQ(sink->calls, "finish commit");
  EXPECT_FALSE(sink->abandoned);
}

TEST_F(ArrowRelease, ShuffledRowsKeepTheirIds) {
  options.shuffle = options.publish_id = true;
  options.id = "id";
  to_sink(people);
  std::ranges::sort(sink->rows);
  EXPECT_EQ(sink->rows, (std::vector<Cells>{{"1", "u2", "a,b"},
                                            {"2", "u0", "a"},
                                            {"3000000000000000", "u2", "a,b"},
                                            {"4", "u0", "a"}}));
}

TEST_F(ArrowRelease, CountsStayCounts) {
  to_sink({.path = dir.write("counts.csv", "s,y,n\nf,a,3\nm,a,3\nf,b,1\nm,b,1\n"), .weight = "n"});
  EXPECT_EQ(sink->formats, "iil");
  EXPECT_EQ(sink->rows, (std::vector<Cells>{{"u0", "a", "2"}, {"u2", "a,b", "6"}}));
}

TEST_F(ArrowRelease, ARefusedOrInterruptedReleaseAbandonsTheSink) {
  const Table leaky = frame({{"s", strings({"f", "m"})}, {"y", strings({"a", "b"})}});
  EXPECT_TRUE(fails_with<BoundError>([&] { to_sink(leaky); }, {"does not hold on the frame"}));
  EXPECT_TRUE(sink->abandoned);
  EXPECT_EQ(sink->calls, "");

  // The last chance to stop comes after every row has been written.
  interrupt_with(people.internal.cache, [this] {
    if (!sink->calls.empty()) {
      throw Error("stopped");
    }
  });
  EXPECT_TRUE(fails_with<Error>([&] { to_sink(people); }, {"stopped"}));
  EXPECT_TRUE(sink->abandoned);
  EXPECT_EQ(sink->calls, "finish ");
}

TEST_F(ArrowRelease, ErrorsNameTheRowEvenWhenRowsShareTheirText) {
  options.id = "id";
  options.publish_id = true;
  const auto rows = [](const std::vector<bool>& has_id) {
    return frame({{"id", numbers<std::int32_t>("i", {1, 2, 3, 4}, has_id)},
                  {"y", coded(numbers<std::int8_t>("c", {0, 0, 0, 1}), strings({"a", "z"}))}},
                 4);
  };
  EXPECT_TRUE(fails_with([&] { to_sink(rows({})); }, {"row 4 of the frame", "'z'"}));
  EXPECT_TRUE(fails_with(
      [&] {
        to_sink(rows({true, true, false, true}));
      },
      {"row 3 of the frame", "id is empty"}));
}

TEST_F(ArrowRelease, KeyedDrawsAreThoseOfTheCsvFile) {
  options.key = dir / "key";
  options.id = "id";
  create_key(*options.key);
  std::string text = "id,y\n";
  std::vector<double> ids;
  for (int id = 0; id < 200; ++id) {
    ids.push_back(id * 1e9);
    text += std::to_string(id * 1'000'000'000LL) + ",a\n";
  }
  to_sink({dir.write("rows.csv", text)}, noisy_spec());
  const std::vector<Cells> from_file = sink->rows;
  to_sink(frame({{"id", numbers("g", ids)}, {"y", strings(Values(200, "a"))}}), noisy_spec());
  EXPECT_EQ(sink->rows, from_file);
}

TEST_F(ArrowRelease, CellsAreReadAsTheMechanismSpellsThemUnlessTwoWouldMerge) {
  MechanismSpec spec = certain_spec();
  spec.kernel[0].input = {"1.1"};
  spec.kernel[1].input = {"2.0"};
  const Mechanism mechanism = Mechanism::certify(
      count({dir.write("d.csv", "s,y\nf,1.1\nm,1.1\nf,2.0\nm,2.0\n")}, {"s", "y"}), spec);
  const auto apply = [&](const Table& rows) {
    sink = std::make_shared<TestSink>();
    return release(rows, mechanism, Destination{.sink = sink}, options);
  };
  apply(frame({{"y", numbers<double>("g", {2, 1.1})}}));
  EXPECT_EQ(sink->rows, (std::vector{for_b, for_a}));

  Table file{dir.write("a.csv", "y\n2\n1.10\n")};
  apply(file);
  EXPECT_EQ(sink->rows, (std::vector{for_b, for_a}));
  EXPECT_EQ(read_layout(file).notes.size(), 1U);
  file.numbers = Lookalikes::kKeep;
  EXPECT_TRUE(fails_with([&] { apply(file); }, {"never seen the value '2'"}));
  EXPECT_TRUE(fails_with([&] { apply({dir.write("b.csv", "y\n1.1\n1.10\n")}); },
                         {"'1.10' beside '1.1'", "--numbers keep"}));
}

TEST(Respelling, JoinsOnlyWhatProgramsWriteForOneValue) {
  const auto read_as = [](const char* known, const char* cell) {
    return Respelling({known}).apply(cell) == known;
  };
  for (const auto& [first, second] : {std::pair("True", "true"),
                                      {"FALSE", "no"},
                                      {"7", "7.0"},
                                      {"1e-05", "0.00001"},
                                      {"007", "7"},
                                      {"0.54990000000000006", "0.5499"},
                                      {"", "NA"},
                                      {"2020-01-02", "2020-01-02T00:00:00.000000"},
                                      {"2020-01-02 01:00:00.5+01:00", "2020-01-02 00:00:00.500Z"},
                                      {"2020-01-01 20:30:00-0330", "2020-01-02 00:00:00+00"},
                                      {"01:02", "01:02:00.000"}}) {
    EXPECT_TRUE(read_as(first, second) && read_as(second, first)) << first;
  }
  for (const auto& [first, second] : {std::pair("True", "false"),
                                      {"yes", "Yes"},
                                      {"true", "1"},
                                      {"007", "07"},
                                      {"9007199254740993", "9007199254740992"},
                                      {"NA", "None"},
                                      {"", "?"},
                                      {"2020-01-02", "2020-01-02 00:00:01"},
                                      {"2020-03-01", "2020-02-30"},
                                      {"2020-01-02 00:00:00", "2020-01-02 00:00:00Z"},
                                      {"1970-01-01", "00:00"},
                                      {"a", "A"}}) {
    EXPECT_FALSE(read_as(first, second) || read_as(second, first)) << first;
  }
  EXPECT_EQ(Respelling({"1", "1.0"}).apply("1.00"), "1.00");
}

}  // namespace
}  // namespace leakbound
