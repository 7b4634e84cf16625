#pragma once

#include <cstddef>
#include <functional>

namespace leakbound {

/// The number of threads to use when the user asked for `requested`, where zero means all cores.
unsigned thread_count(unsigned requested);

/// Runs task(0) to task(count - 1) on up to `threads` threads. When tasks throw, the error of the
/// lowest index is rethrown, so that the outcome does not depend on timing.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task);

}  // namespace leakbound
