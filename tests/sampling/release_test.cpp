#include "leakbound/release.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <string>

#include "sampling/release_fixture.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

TEST_F(ReleaseTest, WritesTheMechanismsColumnsAndNothingElse) {
  const Release result = run(kIndependent, certain_spec());
  EXPECT_EQ(read_file(output), "group,y\nu2,\"a,b\"\nu0,a\nu2,\"a,b\"\nu0,a\n");
  EXPECT_EQ(result.rows, 4);
  EXPECT_EQ(result.left_out, (Columns{"id", "s", "t"}));
  EXPECT_TRUE(result.audit.value().holds);
}

TEST_F(ReleaseTest, KeepsTheOrderOfRowsAcrossThreadsAndLongLabels) {
  MechanismSpec spec = certain_spec();
  spec.outputs[0][1] = std::string(2000, 'x');
  std::string text = "y\n";
  std::vector<std::size_t> expected;
  RandomStream random(test_key(), 0);
  for (int i = 0; i < 12'000; ++i) {
    expected.push_back(2 * (random.next() % 2));
    text += expected.back() == 2 ? "a\n" : "b\n";
  }
  table.threads = 3;
  run(text, spec);
  EXPECT_EQ(groups(), expected);
}

TEST_F(ReleaseTest, RowsFollowTheKernelIndependently) {
  run("y\n" + repeated("a\nb\n", 100'000));
  const std::vector<std::size_t> drawn = groups();
  ASSERT_EQ(drawn.size(), 200'000);
  const std::array<std::array<double, 3>, 2> kernel = {{{0.625, 0.25, 0.125}, {0, 0.375, 0.625}}};
  // Pairs of neighbours, and pairs at the same place in neighbouring chunks.
  for (const std::size_t gap : {1, 2048}) {
    std::vector<double> observed(9);
    for (std::size_t row = 0; row + gap < drawn.size(); row += 2) {
      observed[3 * drawn[row] + drawn[row + gap]] += row / gap % 2 == 0 ? 1 : 0;
    }
    std::vector<double> law(9);
    for (std::size_t pair = 0; pair < law.size(); ++pair) {
      law[pair] = kernel[0][pair / 3] * kernel[gap % 2][pair % 3];
    }
    EXPECT_TRUE(follows(observed, law)) << gap;
  }
}

TEST_F(ReleaseTest, DependsOnTheKeyAndNotOnTheThreads) {
  const std::string text = "y\n" + repeated("a\nb\n", 10'000);
  table.threads = 1;
  run(text);
  const auto first = groups();
  table.threads = 4;
  run(text);
  EXPECT_EQ(groups(), first);

  release(table, certified(noisy_spec()), output, options);
  const auto fresh = groups();
  release(table, certified(noisy_spec()), output, options);
  EXPECT_NE(groups(), fresh);
}

TEST_F(ReleaseTest, ReadsTheSecretWithObservedAccess) {
  MechanismSpec spec = noisy_spec();
  spec.reads = {"s", "y"};
  spec.kernel = {{{"f", "a"}, {0}, {kKernelDenominator}},
                 {{"f", "b"}, {1}, {kKernelDenominator}},
                 {{"m", "a"}, {1}, {kKernelDenominator}},
                 {{"m", "b"}, {0}, {kKernelDenominator}}};
  run("y,s\na,f\na,m\nb,f\nb,m\n", spec);
  EXPECT_EQ(groups(), (std::vector<std::size_t>{0, 1, 1, 0}));
  EXPECT_TRUE(fails_with([&] { run("y\na\n", spec); }, {"no column 's'"}));
}

TEST_F(ReleaseTest, StopsAtTheFirstUnseenValue) {
  write_file(output, "old");
  const std::string text = "s,y\n" + repeated("f,a\n", 5000) + "f,c\n" + repeated("f,d\n", 5000);
  EXPECT_TRUE(fails_with([&] { run(text); }, {"in.csv', line 5002", "value 'c' in column 'y'"}));
  EXPECT_EQ(read_file(output), "old");
  EXPECT_EQ(dir.names(), (std::vector<std::string>{"design.csv", "in.csv", "out.csv"}));
}

TEST_F(ReleaseTest, NamesAnUnseenCombinationOfSeenValues) {
  MechanismSpec spec = noisy_spec();
  spec.useful = spec.reads = {"y", "id"};
  spec.kernel.clear();
  for (const Cells& input : {Cells{"a", "1"}, {"b", "2"}, {"a", "3"}, {"b", "4"}}) {
    spec.kernel.push_back({input, {0}, {kKernelDenominator}});
  }
  EXPECT_TRUE(fails_with([&] { run("id,y\n2,a\n", spec); }, {"('a', '2') in columns ('y', 'id')"}));
}

TEST_F(ReleaseTest, RefusesAnExcessUnlessItIsAccepted) {
  write_file(output, "old");
  const std::string text = "s,y\nf,a\nf,a\nf,b\nm,a\nm,b\nm,b\n";
  EXPECT_TRUE(fails_with<BoundError>([&] { run(text); },
                                     {"lift is 0.4055", "0.1", "Design again", "--accept-excess"}));
  EXPECT_EQ(read_file(output), "old");
  options.accept_excess = true;
  EXPECT_FALSE(run(text).audit.value().holds);
  EXPECT_EQ(groups().size(), 6);
}

TEST_F(ReleaseTest, SendsNothingToAStreamBeforeTheCheck) {
  const auto log = dir.write("log", "");
  const Descriptor stream(::open(log.c_str(), O_WRONLY));
  output = "/dev/fd/" + std::to_string(stream.number());
  EXPECT_THROW(run("s,y\n" + repeated("f,a\nm,b\n", 20'000)), BoundError);
  EXPECT_THROW(run("y\n" + repeated("a\n", 40'000) + "c\n"), InputError);
  EXPECT_EQ(read_file(log), "");
  run("y\nb\n", certain_spec());
  EXPECT_EQ(read_file(log), "group,y\nu0,a\n");
}

TEST_F(ReleaseTest, AuditsWithWhatTheTableHas) {
  MechanismSpec spec = certain_spec();
  spec.target = {"t"};
  EXPECT_NEAR(run(kIndependent, spec).audit.value().information_bits, 0, 1e-12);
  EXPECT_NEAR(run("s,y\nf,a\nf,b\n", spec).audit.value().information_bits, 1, 1e-12);
  EXPECT_THROW(run("s,y\nf,a\nm,b\n", spec), BoundError);
  EXPECT_FALSE(run("y,t\na,x\n", spec).audit.has_value());
}

TEST_F(ReleaseTest, RefusesToOverwriteItsInput) {
  output = dir / "in.csv";
  EXPECT_TRUE(fails_with([&] { run(kIndependent); }, {"would overwrite"}));
  EXPECT_EQ(read_file(output), kIndependent);
}

TEST_F(ReleaseTest, ReleasesCountsAsCounts) {
  table.weight = "n";
  const Release result = run("y,n,s\na,2,f\nb,1e1,f\nunseen,0,f\na,3.0,f\n", certain_spec());
  EXPECT_EQ(read_file(output), "group,y,n\nu0,a,10\nu2,\"a,b\",5\n");
  EXPECT_EQ(result.rows, 15);
  EXPECT_EQ(result.left_out, Columns{"s"});

  table.weight = "group";
  run("y,group\nb,7\n", certain_spec());
  EXPECT_EQ(read_file(output), "group,y,group_2\nu0,a,7\n");
}

TEST_F(ReleaseTest, NamesTheCountsOfATableWithoutAHeader) {
  MechanismSpec spec = certain_spec();
  spec.secret = {"2"};
  spec.useful = spec.reads = {"1"};
  table = {.path = dir.write("in.csv", "b,f,7\n"), .header = false, .weight = "3"};
  release(table, Mechanism::certify(count(table, {"1", "2"}), spec), output, options);
  EXPECT_EQ(read_file(output), "group,y,count\nu0,a,7\n");
}

TEST_F(ReleaseTest, CountsOutputsThatReadAlikeTogether) {
  MechanismSpec spec = certain_spec();
  spec.outputs[2] = spec.outputs[0];
  table.weight = "n";
  run("s,y,n\nf,a,2\nm,b,3\n", spec);
  EXPECT_EQ(read_file(output), "group,y,n\nu0,a,5\n");
}

TEST_F(ReleaseTest, CountsFollowTheKernel) {
  table.weight = "n";
  for (const std::string zeros : {"000", "000000000000000000"}) {
    const Release result = run(fmt::format("y,n\na,3{0}\nb,1{0}\n", zeros));
    const Counts released = count({.path = output, .weight = "n"}, {"group"});
    EXPECT_EQ(released.total(), Weight::parse("4" + zeros));
    EXPECT_EQ(released.total(), Weight(result.rows));
    std::vector<double> observed;
    for (const auto& [group, weight] : released) {
      observed.push_back(weight.to_double());
    }
    EXPECT_TRUE(follows(observed, {15.0 / 32, 9.0 / 32, 8.0 / 32}));
  }
}

TEST_F(ReleaseTest, RefusesCountsThatCannotBeReleased) {
  table.weight = "n";
  EXPECT_TRUE(
      fails_with([&] { run("y,n\na,1\na,0.5\na,0.5\n"); }, {"line 3", "'0.5' is not a whole"}));
  EXPECT_TRUE(fails_with([&] { run("y,n\na,1e-50\n"); }, {"line 2", "not a whole"}));
  EXPECT_TRUE(fails_with([&] { run("y,n\nc,0\nc,1\n"); }, {"line 3", "never seen"}));
  EXPECT_THROW(run("s,y,n\nf,a,9\nm,b,9\n"), BoundError);
  EXPECT_FALSE(std::filesystem::exists(output));
}

}  // namespace
}  // namespace leakbound
