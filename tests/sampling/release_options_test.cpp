#include <fcntl.h>
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>

#include "leakbound/key.h"
#include "sampling/release_fixture.h"
#include "support/errors.h"

namespace leakbound {
namespace {

/// In stratum t = x, a becomes u0 and b u1; in t = z both become u2.
MechanismSpec kept_spec() {
  MechanismSpec spec = noisy_spec();
  spec.keep = {"t"};
  spec.reads = {"y", "t"};
  spec.criterion = {.name = "max-lift", .epsilon = 1};
  spec.kernel = {{{"a", "z"}, {2}, {kKernelDenominator}},
                 {{"b", "z"}, {2}, {kKernelDenominator}},
                 {{"a", "x"}, {0}, {kKernelDenominator}},
                 {{"b", "x"}, {1}, {kKernelDenominator}}};
  return spec;
}

std::string people(int count) {
  std::string text = "id,y\n";
  for (int id = 0; id < count; ++id) {
    text += fmt::format("{},{}\n", id, id % 2 == 0 ? 'a' : 'b');
  }
  return text;
}

class KeyedReleaseTest : public ReleaseTest {
 protected:
  KeyedReleaseTest() {
    options.key = dir.write("key", "0123456789abcdefghijklmnopqrstuv");
    options.id = "id";
  }
};

TEST_F(ReleaseTest, KeptCellsStandBesideTheOutputs) {
  const Release result = run(kIndependent, kept_spec());
  EXPECT_EQ(read_file(output), "t,group,y\nx,u0,a\nx,u1,a|b\nz,u2,\"a,b\"\nz,u2,\"a,b\"\n");
  EXPECT_EQ(result.left_out, (Columns{"id", "s"}));
  const Realised& realised = result.realised.value();
  EXPECT_EQ(realised.groups, 3);
  EXPECT_EQ(realised.smallest_group_rows, 1);
  EXPECT_NEAR(realised.disclosure.leakage.at("mi"), 0.5, 1e-12);

  table.weight = "n";
  run("t,y,n\nz,a,1\nz,b,2\nx,b,4\n", kept_spec());
  EXPECT_EQ(read_file(output), "t,group,y,n\nx,u1,a|b,4\nz,u2,\"a,b\",3\n");
}

TEST_F(ReleaseTest, UnseenRowsAreLeftBlankAndOutOfTheCheck) {
  const std::string text = "s,y,t\nf,a,z\nm,new,z\nm,b,z\nm,a,new\nm,new,z\n";
  EXPECT_TRUE(fails_with([&] { run(text, kept_spec()); }, {"line 3", "'new'", "--unseen"}));
  options.unseen = Unseen::kBlank;
  const Release result = run(text, kept_spec());
  EXPECT_EQ(read_file(output), "t,group,y\nz,u2,\"a,b\"\nz,,\nz,u2,\"a,b\"\n\"\",,\nz,,\n");
  EXPECT_EQ(result.rows, 5);
  EXPECT_EQ(result.unseen_rows, 3);
  EXPECT_EQ(result.audit.value().disclosure.beliefs.at(0).prior, 0.5);
  EXPECT_EQ(result.realised.value().groups, 1);

  EXPECT_FALSE(run("s,y\nf,new\n").audit.has_value());
  table.weight = "n";
  EXPECT_EQ(run("y,n\nb,2\nnew,3\nnewer,4\n", certain_spec()).unseen_rows, 7);
  EXPECT_EQ(read_file(output), "group,y,n\nu0,a,2\n,,7\n");
}

TEST_F(ReleaseTest, UnseenRowsCanFollowTheDesignsOutputs) {
  options.unseen = Unseen::kRandom;
  run("y\n" + repeated("new\n", 20'000));
  std::vector<double> observed(3);
  for (const std::size_t group : groups()) {
    ++observed.at(group);
  }
  EXPECT_TRUE(follows(observed, {5.0 / 16, 5.0 / 16, 6.0 / 16}));

  run("y,t\nnew,z\na,new\n", kept_spec());
  EXPECT_EQ(read_file(output), "t,group,y\nz,u2,\"a,b\"\n\"\",,\n");
}

TEST_F(ReleaseTest, ChecksTheRowsAloneWithoutTheSurveyWeight) {
  MechanismSpec spec = certain_spec();
  spec.survey_weight = "id";
  spec.criterion.epsilon = 1;
  const Release result = run("s,y\nf,a\nf,b\n", spec);
  EXPECT_EQ(result.lacking, Columns{"id"});
  EXPECT_FALSE(result.audit.value().weighted.has_value());
  EXPECT_NE(result.warnings.back().find("not for the weighted population"), std::string::npos);
  EXPECT_THROW(run("s,y,id\nf,a,99\nf,b,1\nm,a,1\nm,b,99\n", spec), BoundError);
}

TEST_F(ReleaseTest, RefusesWhatCanGiveTheSecretAway) {
  std::vector<MechanismSpec> specs(3, noisy_spec());
  specs[0].method = "efrl";
  specs[1].method = "esfrl";
  specs[2].criterion = {.name = "weighted-l1", .epsilon = 0.1, .max_outputs = 3};
  for (const MechanismSpec& spec : specs) {
    options.allow_revealing = false;
    EXPECT_TRUE(fails_with([&] { run(kIndependent, spec); }, {"outright", "--allow-revealing"}));
    EXPECT_FALSE(std::filesystem::exists(output));
    options.allow_revealing = true;
    EXPECT_TRUE(run(kIndependent, spec).warnings.at(0).starts_with("THIS RELEASE CAN GIVE"));
    std::filesystem::remove(output);
  }
}

TEST_F(ReleaseTest, AShuffleWithIdsGivesEveryOrderTheSameChance) {
  options.shuffle = options.publish_id = true;
  options.id = "id";
  // The order of each three neighbouring ids is one trial.
  run(people(18'000), certain_spec());
  std::istringstream text(read_file(output));
  std::vector<std::string> triples(6000);
  std::string line;
  for (std::getline(text, line); std::getline(text, line);) {
    const int id = std::stoi(line);
    ASSERT_EQ(line, fmt::format("{},{}", id, id % 2 == 0 ? "u2,\"a,b\"" : "u0,a"));
    triples.at(id / 3) += std::to_string(id % 3);
  }
  std::vector<double> observed;
  for (const char* order : {"012", "021", "102", "120", "201", "210"}) {
    observed.push_back(static_cast<double>(std::ranges::count(triples, order)));
  }
  EXPECT_TRUE(follows(observed, std::vector<double>(6, 1.0 / 6)));
}

TEST_F(ReleaseTest, SendsNothingToAStreamBeforeTheIdsAndAShuffleAreChecked) {
  const auto log = dir.write("log", "");
  const Descriptor stream(::open(log.c_str(), O_WRONLY));
  output = "/dev/fd/" + std::to_string(stream.number());
  options.publish_id = true;
  options.id = "id";
  for (const bool shuffle : {false, true}) {
    options.shuffle = shuffle;
    EXPECT_TRUE(fails_with([&] { run(people(20'000) + ",a\n"); }, {"line 20002", "is empty"}));
    EXPECT_THROW(run("id,s,y\n" + repeated("1,f,a\n2,m,b\n", 10'000)), BoundError);
  }
  EXPECT_EQ(read_file(log), "");
}

// From a separate implementation of docs/release.md. If this fails, every user's keys draw anew.
TEST_F(KeyedReleaseTest, TheDerivationNeverChanges) {
  run(people(40));
  std::string drawn;
  for (const std::size_t group : groups()) {
    drawn += std::to_string(group);
  }
  EXPECT_EQ(drawn, "0211122211020112121212020121020112120222");
}

TEST_F(KeyedReleaseTest, FollowsTheKernel) {
  table.threads = 3;
  EXPECT_EQ(run(people(40'000)).repeated_id_rows, 0);
  const std::vector<std::size_t> drawn = groups();
  std::vector<double> observed(6);
  for (std::size_t row = 0; row < drawn.size(); ++row) {
    ++observed[3 * (row % 2) + drawn[row]];
  }
  EXPECT_TRUE(follows(observed, {5.0 / 16, 2.0 / 16, 1.0 / 16, 0, 3.0 / 16, 5.0 / 16}));
}

TEST_F(KeyedReleaseTest, IgnoresHowTheMechanismIsWrittenDown) {
  run(people(200));
  const std::string first = read_file(output);
  MechanismSpec spec = noisy_spec();
  spec.criterion = {.name = "l1", .epsilon = 0.5};
  spec.outputs = {{"u2", "a,b"}, {"u1", "a|b"}, {"u0", "a"}, {"u1", "a|b"}, {"unused", ""}};
  spec.kernel = {{{"b"}, {3, 0, 1}, {kEighth, 5 * kEighth, 2 * kEighth}},
                 {{"a"}, {0, 1, 2}, {kEighth, 2 * kEighth, 5 * kEighth}}};
  run(people(200), spec);
  EXPECT_EQ(read_file(output), first);
}

TEST_F(KeyedReleaseTest, CountsRepeatedIdsAcrossChunks) {
  table.threads = 3;
  EXPECT_EQ(run(people(3000) + "7,a\n\"7\",b\n07,a\n2999,b\n").repeated_id_rows, 3);
}

TEST_F(KeyedReleaseTest, NeverWritesOverTheKeyOrItsRecord) {
  for (const char* name : {"key", "key.used"}) {
    output = dir / name;
    EXPECT_TRUE(fails_with([&] { run(people(2)); }, {"would overwrite"}));
  }
  EXPECT_TRUE(fails_with([&] { create_key(*options.key); }, {"never replaces"}));
  EXPECT_EQ(read_file(*options.key), "0123456789abcdefghijklmnopqrstuv");
}

}  // namespace
}  // namespace leakbound
