#include "base/vector_targets.h"

#include <gtest/gtest.h>

#if HWY_ARCH_X86_64
namespace leakbound {
namespace {

TEST(VectorTargets, AreThoseThatHighwayFinds) {
  constexpr std::int64_t kDetected = HWY_SSSE3 | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL;
  EXPECT_EQ(runnable_vector_targets() & kDetected, hwy::SupportedTargets() & kDetected);
}

}  // namespace
}  // namespace leakbound
#endif
