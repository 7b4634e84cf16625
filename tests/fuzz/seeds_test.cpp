// Keeps the targets of scripts/fuzz true in the usual build. A seed that its parser refused would
// leave the fuzzer outside the code that it is meant for.

#include <gtest/gtest.h>

#include "base/text.h"
#include "fuzz/target.h"

namespace leakbound::fuzz {
namespace {

TEST(FuzzTargets, TakeTheirSeeds) {
  for (const Target& target : targets()) {
    EXPECT_FALSE(target.seeds.empty()) << target.name;
    for (const std::string& seed : target.seeds) {
      SCOPED_TRACE(std::string(target.name) + ": " + printable(seed));
      EXPECT_NO_THROW(EXPECT_TRUE(target.check(seed)));
    }
  }
}

}  // namespace
}  // namespace leakbound::fuzz
