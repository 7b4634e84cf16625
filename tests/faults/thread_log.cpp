// Preloaded into a command under test. Adds a byte to the file THREAD_LOG for each thread that the
// command starts, so that a test of threaded code can tell that it reached any.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/types.h>
#include <unistd.h>

#include <cstdlib>

extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*work)(void*), void* argument) {
  if (const char* path = std::getenv("THREAD_LOG")) {
    const int log = ::open(path, O_WRONLY | O_APPEND);
    [[maybe_unused]] const ssize_t written = ::write(log, "+", 1);
    ::close(log);
  }
  const auto next = reinterpret_cast<decltype(&pthread_create)>(::dlsym(RTLD_NEXT, __func__));
  return next(thread, attributes, work, argument);
}
