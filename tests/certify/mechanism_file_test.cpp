#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "certify/fixtures.h"
#include "leakbound/mechanism.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSaved = R"({
  "format": "leakbound-mechanism",
  "version": 1,
  "secret": ["s"],
  "useful": ["y"],
  "keep": [],
  "target": [],
  "criterion": {"name": "l1", "epsilon": 0.5},
  "reads": ["y"],
  "columns": ["u"],
  "outputs": [
    ["u0"],
    ["u1"]
  ],
  "kernel": [
    {"input": ["y0"], "outputs": [0, 1], "weights": [3377699720527872, 1125899906842624]},
    {"input": ["y1"], "outputs": [0, 1], "weights": [1125899906842624, 3377699720527872]}
  ],
  "certificate": {
    "columns": ["s", "y"],
    "counts": [
      {"cells": ["s0", "y0"], "count": "7"},
      {"cells": ["s1", "y1"], "count": "7"}
    ]
  }
}
)";

Mechanism example() {
  return Mechanism::certify(integer_counts({{7, 0}, {0, 7}}),
                            spec_of(noisy_copy(3 * kQuarter), criterion_of("l1", 0.5)));
}

/// The saved example with the first `from` replaced.
std::string edited(const std::string& from, const std::string& to) {
  std::string text(kSaved);
  return text.replace(text.find(from), from.size(), to);
}

template <typename E = InputError>
testing::AssertionResult refuses_text(std::string_view text, const std::string& words) {
  const TempDir folder;
  return fails_with<E>([&] { Mechanism::load(folder.write("m.json", text)); }, {words});
}

TEST(MechanismFile, IsTheseBytesAndForItsOwnerAlone) {
  const TempDir folder;
  const fs::path path = folder.write("m.json", "an old file that anyone can read");
  example().save(path);
  EXPECT_EQ(read_file(path), kSaved);
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(MechanismFile, KeepsOddTextExactWeightsAndEveryParameter) {
  const std::string odd = std::string("\"\\\n\x1b[31m\x7f\xc2\x9b\xe2\x80\xa8 ü 😀") + '\0';
  Counts counts({"s", "y", odd});
  counts.add({odd, "y0", ""}, Weight::parse("0.1000000000000000000000000000001"));
  counts.add({"b", "y1", "t"}, Weight(18'000'000'000'000'000'001U));
  for (const Criterion& criterion :
       {Criterion{.epsilon = 1e300, .epsilon_lower = 0.1 + 0.2, .epsilon_upper = 5e-324},
        criterion_of("alpha-lift", 1e19, 2.5), criterion_of("weighted-l1", 0)}) {
    MechanismSpec spec = spec_of(noisy_copy(kHalf), criterion);
    spec.target = {odd};
    spec.outputs[0] = {odd};
    const TempDir folder;
    Mechanism::certify(counts, spec).save(folder / "m.json");
    const Mechanism loaded = Mechanism::load(folder / "m.json");
    EXPECT_EQ(loaded.spec(), spec);
    EXPECT_EQ(loaded.counts(), counts);
    EXPECT_EQ(read_file(folder / "m.json").find_first_of("\x1b\x7f\x9b"), std::string::npos);
  }
}

TEST(MechanismFile, LeavesTheOldFileWhenACellIsNotUtf8) {
  MechanismSpec spec = spec_of({{kAll}});
  spec.outputs[0] = {"\xff"};
  const TempDir folder;
  const fs::path path = folder.write("m.json", "old");
  EXPECT_TRUE(
      fails_with([&] { Mechanism::certify(integer_counts({{1}}), spec).save(path); }, {"UTF-8"}));
  EXPECT_EQ(read_file(path), "old");
}

TEST(MechanismFile, IsCertifiedAgainWhenLoaded) {
  EXPECT_TRUE(refuses_text<BoundError>(edited("0.5", "0.49"), "l1 is 0.5"));
  EXPECT_TRUE(refuses_text<BoundError>(
      edited("3377699720527872, 1125899906842624", "3377699720527873, 1125899906842623"), "l1"));
  EXPECT_TRUE(refuses_text<BoundError>(edited("\"7\"", "\"8\""), "l1"));
}

TEST(MechanismFile, WithoutCountsIsCertifiedOnATable) {
  const TempDir folder;
  const fs::path path = folder.write("m.json", edited("certificate", "unknown to this reader"));
  const MechanismFile file = read_mechanism_file(path);
  EXPECT_FALSE(file.counts);
  EXPECT_EQ(Mechanism::certify(example().counts(), file.spec).spec(), example().spec());
  EXPECT_TRUE(fails_with([&] { Mechanism::load(path); }, {"stores no counts"}));
  EXPECT_TRUE(refuses_text(edited("counts", "proof"), "stores no counts"));
}

TEST(MechanismFile, NamesANewerVersionWhateverElseItHolds) {
  EXPECT_TRUE(refuses_text(R"({"format": "leakbound-mechanism", "version": 3, "kernel": 0})",
                           "format version 3, and this leakbound reads version 1"));
}

TEST(MechanismFile, RefusesEveryTruncation) {
  for (std::size_t size = 0; size + 1 < kSaved.size(); ++size) {
    ASSERT_TRUE(refuses_text(kSaved.substr(0, size), "not complete, valid JSON")) << size;
  }
}

TEST(MechanismFile, RefusesWhatIsNoMechanismFile) {
  EXPECT_TRUE(refuses_text("[]", "format is not"));
  EXPECT_TRUE(refuses_text("7", "format is not"));
  EXPECT_TRUE(refuses_text(std::string(kSaved) + "{}", "valid JSON"));
  EXPECT_TRUE(refuses_text(std::string(1'000'000, '['), "nested more than"));
  const TempDir folder;
  EXPECT_TRUE(fails_with<MissingFileError>([&] { read_mechanism_file(folder / "none"); },
                                           {"none': No such file"}));
  EXPECT_TRUE(fails_with([&] { read_mechanism_file(folder.path()); }, {"is a folder"}));
}

TEST(MechanismFile, NamesEachMalformedField) {
  struct Fault {
    std::string from;
    std::string to;
    std::string words;
  };
  const std::vector<Fault> faults = {
      {"leakbound-mechanism", "other", "format is not"},
      {R"("version": 1)", R"("version": "1")", "version is the string '1'"},
      {R"("version": 1)", R"("version": 0)", "format version 0"},
      {R"("keep": [])", R"("keep": ["k"])", "any kept ones"},
      {R"("keep": [])", R"("secret": ["t"])", "'secret' appears twice"},
      {R"("reads")", R"("read")", "reads is missing"},
      {R"(["s"])", R"("s")", "secret is the string 's'; it must be an array"},
      {R"(["u1"])", "[1]", "outputs[1][0] is 1; it must be a string"},
      {R"(["u1"])", "[\"\xff\"]", "valid JSON"},
      {"0.5", "null", "criterion.epsilon is null"},
      {"0.5", "-0.5", "epsilon is -0.5"},
      {"0.5", "1e999", "overflow"},
      {"0.5", R"(0.5, "epsilon": 9)", "'epsilon' appears twice"},
      {"0.5", R"(0.5, "delta": 0)", "unknown field 'delta'"},
      {"3377699720527872", "3377699720527872.0", "kernel[0].weights[0]"},
      {"3377699720527872", "-1", "kernel[0].weights[0] is -1"},
      {"3377699720527872", "18446744073709551616", "below 2^64"},
      {"3377699720527872", "3377699720527871", "sum to 4503599627370495"},
      {"[0, 1]", "[0, 4294967297]", "kernel[0].outputs[1] is 4294967297"},
      {R"(["s", "y"])", R"(["t", "y"])", "certificate.columns lacks 's'"},
      {R"(["s0", "y0"])", R"(["s0"])", "has 1 cells"},
      {R"(["s0", "y0"])", R"(["s1", "y1"])", "given twice"},
      {R"(["s0", "y0"])", R"(["s0", "y9"])", "never seen 'y9'"},
      {R"("7")", "7", "certificate.counts[0].count is 7"},
      {R"("7")", R"("-7")", "'-7'"},
      {R"("counts")", R"("counts": [], "other")", "certificate.counts is empty"},
  };
  for (const Fault& fault : faults) {
    EXPECT_TRUE(refuses_text(edited(fault.from, fault.to), fault.words)) << fault.to;
  }
}

}  // namespace
}  // namespace leakbound
