#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "certify/fixtures.h"
#include "leakbound/mechanism.h"
#include "support/files.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

/// y0 has 2 rows and y1 has 3. The third output cannot occur.
MechanismSpec half_merged() {
  return spec_of({{kHalf, kHalf, 0}, {0, kAll, 0}}, criterion_of("l1", 2));
}

std::string codebook(const MechanismSpec& spec,
                     const Counts& counts = counts_of({{1, 2}, {1, 1}})) {
  const TempDir folder;
  Mechanism::certify(counts, spec).save_codebook(folder / "c.csv");
  EXPECT_EQ(fs::status(folder / "c.csv").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  return read_file(folder / "c.csv");
}

TEST(Codebook, NamesAGroupByItsCode) {
  MechanismSpec spec = half_merged();
  spec.columns = {"group", "y"};
  spec.outputs = {{"g1", "y0"}, {"g2", "y0|y1"}, {"g3", "y2"}};
  EXPECT_EQ(codebook(spec), "group,y,probability\ng1,y0,1\ng2,y0,0.25\ng2,y1,0.75\n");
}

TEST(Codebook, NamesAGroupInFullWhenCodesRepeat) {
  MechanismSpec spec = half_merged();
  spec.columns = {"group", "y"};
  spec.outputs = {{"g", "a"}, {"g", "b"}, {"g", "b"}};
  EXPECT_EQ(codebook(spec), "group,released_y,y,probability\ng,a,y0,1\ng,b,y0,0.25\ng,b,y1,0.75\n");
}

TEST(Codebook, KeepsReleasedAndTrueValuesApart) {
  Counts counts({"s", "probability"});
  counts.add({"s0", "y0"});
  MechanismSpec spec = half_merged();
  spec.useful = spec.reads = spec.columns = {"probability"};
  EXPECT_EQ(codebook(spec, counts),
            "released_probability,probability,probability_2\nu0,y0,1\nu1,y0,1\n");
}

TEST(Codebook, SumsOverTheSecretWithObservedAccess) {
  MechanismSpec spec = half_merged();
  spec.reads = {"y", "s"};
  spec.kernel = {{{"y0", "s0"}, {0}, {kAll}},
                 {{"y0", "s1"}, {1}, {kAll}},
                 {{"y1", "s0"}, {1}, {kAll}},
                 {{"y1", "s1"}, {1}, {kAll}}};
  EXPECT_EQ(codebook(spec), "u,y,probability\nu0,y0,1\nu1,y0,0.25\nu1,y1,0.75\n");
}

}  // namespace
}  // namespace leakbound
