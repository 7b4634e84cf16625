#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "certify/fixtures.h"
#include "leakbound/estimate.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

/// y0 has 2 rows and y1 has 3. The third output cannot occur.
MechanismSpec half_merged() {
  return spec_of({{kHalf, kHalf, 0}, {0, kAll, 0}}, criterion_of("l1", 2));
}

std::string codebook(const MechanismSpec& spec,
                     const Counts& counts = integer_counts({{1, 2}, {1, 1}})) {
  const TempDir folder;
  const Mechanism mechanism = Mechanism::certify(counts, spec);
  mechanism.save_codebook(folder / "c.csv");
  EXPECT_EQ(fs::status(folder / "c.csv").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(read_codebook(folder / "c.csv"), codebook_of(mechanism));
  return read_file(folder / "c.csv");
}

TEST(Codebook, NamesAGroupByItsCode) {
  MechanismSpec spec = half_merged();
  spec.columns = {"group", "y"};
  spec.outputs = {{"g1", "y0"}, {"g2", "y0|y1"}, {"g3", "y2"}};
  EXPECT_EQ(codebook(spec),
            "group,y,probability,release_probability,access,roles\n"
            "g1,y0,1,0.5,hidden,released true\n"
            "g2,y0,0.25,0.5,hidden,released true\n"
            "g2,y1,0.75,1,hidden,released true\n");
}

TEST(Codebook, NamesAGroupInFullWhenCodesRepeat) {
  MechanismSpec spec = half_merged();
  spec.columns = {"group", "y"};
  spec.outputs = {{"g", "a"}, {"g", "b"}, {"g", "b"}};
  EXPECT_EQ(codebook(spec),
            "group,released_y,y,probability,release_probability,access,roles\n"
            "g,a,y0,1,0.5,hidden,released released true\n"
            "g,b,y0,0.25,0.5,hidden,released released true\n"
            "g,b,y1,0.75,1,hidden,released released true\n");
}

TEST(Codebook, KeepsReleasedAndTrueValuesApartAndListsValuesThatTheTableLacks) {
  Counts counts({"s", "probability"});
  counts.add({"s0", "y0"});
  MechanismSpec spec = half_merged();
  spec.useful = spec.reads = spec.columns = {"probability"};
  EXPECT_EQ(codebook(spec, counts),
            "released_probability,probability,probability_2,release_probability,access,roles\n"
            "u0,y0,1,0.5,hidden,released true\n"
            "u1,y0,1,0.5,hidden,released true\n"
            "u1,y1,0,1,hidden,released true\n");
}

TEST(Codebook, SumsOverTheSecretWithObservedAccess) {
  MechanismSpec spec = half_merged();
  spec.reads = {"y", "s"};
  spec.kernel = {{{"y0", "s0"}, {0}, {kAll}},
                 {{"y0", "s1"}, {1}, {kAll}},
                 {{"y1", "s0"}, {1}, {kAll}},
                 {{"y1", "s1"}, {1}, {kAll}}};
  EXPECT_EQ(codebook(spec, integer_counts({{3, 2}, {1, 1}})),
            "u,y,probability,release_probability,access,roles\n"
            "u0,y0,1,0.75,observed,released true\n"
            "u1,y0,0.25,0.25,observed,released true\n"
            "u1,y1,0.75,1,observed,released true\n");
}

TEST(Codebook, IsGivenWithinEachKeptValue) {
  Counts counts({"s", "k", "y"});
  counts.add({"s0", "k0", "y0"}, Weight(3));
  counts.add({"s0", "k0", "y1"});
  counts.add({"s0", "k1", "y1"});
  MechanismSpec spec = half_merged();
  spec.keep = {"k"};
  spec.reads = {"k", "y"};
  spec.kernel = {
      {{"k0", "y0"}, {0}, {kAll}}, {{"k0", "y1"}, {0}, {kAll}}, {{"k1", "y1"}, {0}, {kAll}}};
  EXPECT_EQ(codebook(spec, counts),
            "k,u,y,probability,release_probability,access,roles\n"
            "k0,u0,y0,0.75,1,hidden,kept released true\n"
            "k0,u0,y1,0.25,1,hidden,kept released true\n"
            "k1,u0,y1,1,1,hidden,kept released true\n");
}

TEST(Codebook, RefusesAMalformedFile) {
  const TempDir folder;
  const auto refuses = [&](const std::string& text, std::string_view reason) {
    return fails_with([&] { read_codebook(folder.write("c.csv", text)); }, {"c.csv", reason});
  };
  const std::string header = "u,y,probability,release_probability,access,roles\n";
  const std::string row = "u0,y0,1,1,hidden,released true\n";
  EXPECT_TRUE(refuses("u,y,probability\nu0,y0,1\n", "its last columns"));
  EXPECT_TRUE(refuses(header, "no rows"));
  EXPECT_TRUE(refuses(header + "u0,y0,1,1.5,hidden,released true\n", "'1.5' is not a probability"));
  EXPECT_TRUE(refuses(header + "u0,y0,1,1,open,released true\n", "'open'"));
  EXPECT_TRUE(refuses(header + "u0,y0,1,1,hidden,kept true\n", "'kept true'"));
  EXPECT_TRUE(refuses(header + row + "u1,y1,1,1,observed,released true\n", "rows differ"));
  EXPECT_TRUE(refuses(header + row + row, "repeats"));
}

}  // namespace
}  // namespace leakbound
