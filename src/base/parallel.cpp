#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace leakbound {

unsigned thread_count(unsigned requested) {
  constexpr unsigned kMostThreads = 256;
  const unsigned wanted = requested > 0 ? requested : std::thread::hardware_concurrency();
  return std::clamp(wanted, 1U, kMostThreads);
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& task) {
  std::vector<std::exception_ptr> errors(count);
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        task(index);
      } catch (...) {
        errors[index] = std::current_exception();
        next = count;
      }
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < std::min<std::size_t>(thread_count(threads), count); ++i) {
      try {
        others.emplace_back(work);
      } catch (const std::system_error&) {
        // The system allows no more threads, and no result depends on their number.
        break;
      }
    }
    work();
  }
  for (const auto& error : errors) {
    if (error) {
      std::rethrow_exception(error);
    }
  }
}

}  // namespace leakbound
