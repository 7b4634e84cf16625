// The commands as a C++ program calls them, through the public headers alone.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "leakbound/leakbound.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

Table staff() { return {.path = std::filesystem::path(kSourceFolder) / "examples/staff.csv"}; }

DesignTask sex_by(const std::string& useful, double epsilon) {
  return {.problem = {.secret = {"sex"}, .useful = {useful}, .criterion = {.epsilon = epsilon}}};
}

ReleaseRequest release_into(const TempDir& dir, double epsilon = 0.1) {
  return {.table = staff(),
          .mechanism = sex_by("job", epsilon),
          .output = dir / "released.csv",
          .save_mechanism = dir / "mechanism.json",
          .codebook = dir / "codebook.csv"};
}

TEST(ReleaseCommand, WritesTheReleaseItsMechanismAndItsCodebook) {
  const TempDir dir;
  const ReleaseResult result = run(release_into(dir));
  EXPECT_EQ(dir.names(), (Cells{"codebook.csv", "mechanism.json", "released.csv"}));
  EXPECT_EQ(Mechanism::load(dir / "mechanism.json").spec(), result.mechanism.spec());
  EXPECT_EQ(result.release.rows, 2000U);
  EXPECT_EQ(result.design.value().status, Status::kOptimal);
  EXPECT_TRUE(result.outcome.summary.starts_with("Released 2,000 rows to '"));
  const auto json = nlohmann::json::parse(result.outcome.json);
  EXPECT_EQ(json["information_bits"], result.mechanism.certificate().information_bits);
  EXPECT_EQ(json["codebook"], (dir / "codebook.csv").native());
}

TEST(ProtectCommand, PublishesWhatAGroupedReleaseOfTheSameColumnsWould) {
  const TempDir dir;
  const Table survey{.path = std::filesystem::path(kSourceFolder) / "examples/survey.csv"};
  const ProtectResult chosen =
      run(ProtectRequest{.table = survey, .task = {.secret = {"sex"}}, .output = dir / "a.csv"});
  EXPECT_TRUE(chosen.is_grouped);
  EXPECT_EQ(chosen.omitted.at("id"), "it looks like an id");
  const GroupedResult named =
      run(GroupedRequest{.table = survey,
                         .task = {.secret = {"sex"}, .drop = {"id", "comment"}},
                         .output = dir / "b.csv"});
  EXPECT_EQ(nlohmann::json::parse(chosen.outcome.json)["groups"], named.groups);
  EXPECT_EQ(count({.path = dir / "a.csv"}, {"job"}), count(survey, {"job"}));
  EXPECT_EQ(named.release.left_out, chosen.release.left_out);
}

TEST(ReleaseCommand, LeavesEveryOldFileWhenTheReleaseIsRefused) {
  const TempDir dir;
  ReleaseRequest request = release_into(dir);
  request.mechanism = run(request).mechanism;
  for (const std::string& name : dir.names()) {
    write_file(dir / name, "old");
  }
  const TempDir other;
  request.table = {.path = other.write("t.csv", "sex,job\nFemale,Nurse\nMale,Porter\n")};
  EXPECT_TRUE(fails_with<BoundError>([&] { run(request); }, {"--accept-excess"}));
  ASSERT_EQ(dir.names().size(), 3U);
  for (const std::string& name : dir.names()) {
    EXPECT_EQ(read_file(dir / name), "old");
  }
}

TEST(ReleaseCommand, GuardsTheMechanismThatAKeyWasUsedWith) {
  const TempDir dir;
  create_key(dir / "key");
  const auto keyed = [&](double epsilon) {
    ReleaseRequest request = release_into(dir, epsilon);
    request.options = {.key = dir / "key", .id = "id"};
    return request;
  };
  run(keyed(0.1));
  const std::string first = read_file(dir / "released.csv");
  EXPECT_TRUE(fails_with([&] { run(keyed(0.2)); }, {"holds another mechanism"}));

  ReleaseRequest unsaved = keyed(0.1);
  unsaved.save_mechanism.reset();
  EXPECT_TRUE(fails_with([&] { run(unsaved); }, {"--key needs a saved mechanism"}));
  unsaved.mechanism = dir / "mechanism.json";
  EXPECT_FALSE(run(unsaved).design);
  EXPECT_EQ(read_file(dir / "released.csv"), first);
}

TEST(ReleaseCommand, NeverWritesOverItsTable) {
  const TempDir dir;
  ReleaseRequest request = release_into(dir);
  request.table = {.path = dir.write("codebook.csv", read_file(staff().path))};
  EXPECT_THROW(run(request), InputError);
  EXPECT_EQ(read_file(dir / "codebook.csv"), read_file(staff().path));
}

TEST(ReleaseCommand, AsksTheCallersOwnFunctionWhetherToStop) {
  const TempDir dir;
  ReleaseRequest request = release_into(dir);
  DesignTask task = sex_by("job", 0.1);
  task.problem.secret = {"sex", "site"};
  task.search.should_stop = [] { return true; };
  request.mechanism = task;
  EXPECT_TRUE(run(request).design.value().cut_short);
}

TEST(ReleaseCommand, NeverLetsAGoalOverruleAStatedBound) {
  const TempDir dir;
  ReleaseRequest request = release_into(dir);
  std::get<DesignTask>(request.mechanism).goal = 2.5;
  EXPECT_TRUE(fails_with([&] { run(request); }, {"a goal takes the place of --epsilon"}));
  std::get<DesignTask>(request.mechanism).problem.criterion.epsilon = 0;
  EXPECT_GE(run(request).mechanism.certificate().information_bits, 2.5 - kOptimalGap);
}

TEST(InspectCommand, LeavesTheCallersTableFollowingItsFile) {
  const TempDir dir;
  const Table table{.path = dir.write("t.csv", "s,y\na,1\nb,2\n")};
  run(InspectRequest{.table = table, .secret = {"s"}});
  std::filesystem::rename(dir.write("new.csv", "s,y\na,1\nb,2\nc,3\n"), table.path);
  EXPECT_EQ(count(table, {"s"}).size(), 3U);
}

TEST(AuditCommand, GivesTheVerdictOfTheCommandLine) {
  const TempDir dir;
  run(release_into(dir));
  const std::filesystem::path mechanism = dir / "mechanism.json";

  const AuditResult alone = run(AuditRequest{.table = staff(), .mechanisms = {mechanism}});
  EXPECT_TRUE(alone.outcome.passes && alone.mechanisms.at(0).holds && !alone.joint);
  EXPECT_TRUE(alone.outcome.summary.starts_with("The bound holds on this table."));

  const AuditResult twice =
      run(AuditRequest{.table = staff(), .mechanisms = {mechanism, mechanism}, .epsilon = 0.1});
  EXPECT_FALSE(twice.outcome.passes);
  EXPECT_EQ(twice.joint.value().holds, false);

  const AuditResult raw = run(AuditRequest{.table = staff(),
                                           .secret = {"sex"},
                                           .epsilon = 0.1,
                                           .released = staff(),
                                           .columns = {"job"}});
  EXPECT_FALSE(raw.outcome.passes);
  EXPECT_EQ(raw.released.value().finding, Finding::kExcess);
}

TEST(AuditCommand, RefusesWhatItWouldOtherwiseIgnore) {
  EXPECT_TRUE(fails_with([] { run(AuditRequest{.table = staff()}); }, {"--mechanism is required"}));
  EXPECT_TRUE(fails_with(
      [] { run(AuditRequest{.table = staff(), .mechanisms = {"m.json"}, .strict = true}); },
      {"--strict needs --released"}));
  EXPECT_TRUE(fails_with(
      [] { run(AuditRequest{.table = staff(), .matrix = "joint.csv", .released = staff()}); },
      {"--matrix cannot be combined"}));
  EXPECT_TRUE(fails_with([] { run(InspectRequest{.table = staff(), .matrix = "joint.csv"}); },
                         {"TABLE cannot be combined"}));
}

TEST(InspectCommand, RanksEachColumnAndSetsIdsApart) {
  const InspectResult result = run(InspectRequest{.table = staff(), .secret = {"sex"}});
  EXPECT_FALSE(result.together);
  EXPECT_EQ(result.columns.at(0).name, "job");
  EXPECT_EQ(result.columns.back().name, "id");
  EXPECT_TRUE(result.columns.back().identifies_rows);

  const InspectResult job =
      run(InspectRequest{.table = staff(), .secret = {"sex"}, .useful = {"job"}});
  EXPECT_EQ(job.together.value().disclosure.leakage,
            result.columns[0].inspection.value().disclosure.leakage);
}

TEST(InspectCommand, WritesJsonOnOneLineThatCannotDisturbATerminal) {
  const TempDir dir;
  const std::string value = "a,\n\x7f\xc2\x9b[\xc3\xb6";
  const Table table{.path = dir.write("t.csv", "s,y\n\"" + value + "\",1\nb,2\n"),
                    .exact_text = true,
                    .allow_rows_in_cells = true};
  const std::string json =
      run(InspectRequest{.table = table, .secret = {"s"}, .useful = {"y"}}).outcome.json;
  EXPECT_TRUE(json.starts_with(R"({"secret": ["s"], "alpha": 2, )")) << json;
  EXPECT_NE(json.find("\"a,\\n\\u007f\\u009b[\xc3\xb6\""), std::string::npos) << json;
  EXPECT_EQ(nlohmann::json::parse(json)["beliefs"][0]["secret"][0], value);
  EXPECT_EQ(nlohmann::json::parse(json)["leakage"]["lift"], "inf");
}

}  // namespace
}  // namespace leakbound
