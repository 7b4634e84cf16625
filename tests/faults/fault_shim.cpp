// Preloaded into a command under test. Each call that reads, makes, fills or names a file is a
// step, and the environment says what happens at one of them:
//
//   FAULT_LOG     a file that gets the name of each step
//   FAULT_STEP    the number of the step, from 0
//   FAULT_SIGNAL  the signal that arrives just before it; without one, it fails for lack of space
//   FAULT_LACKS   what the file system cannot do, of "unnamed", "links" and "exchange"

// Its own open() must not be an inline function of the headers.
#undef _FORTIFY_SOURCE

#include <fcntl.h>
#include <pthread.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

namespace {

std::atomic<long> steps = 0;

long number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? -1 : std::strtol(text, nullptr, 10);
}

bool lacks(const char* feature) {
  const char* list = std::getenv("FAULT_LACKS");
  return list != nullptr && std::strstr(list, feature) != nullptr;
}

int fail(int code) {
  errno = code;
  return -1;
}

/// A signal for a process may land on any of its threads. Another than the caller's is the hard
/// case, since it cannot be held back there.
void send(int signal) {
  std::thread([signal] {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    std::raise(signal);
  }).join();
}

void log_step(const char* name) {
  if (const char* path = std::getenv("FAULT_LOG")) {
    const long file = ::syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_APPEND, 0600);
    ::syscall(SYS_write, file, name, std::strlen(name));
    ::syscall(SYS_write, file, "\n", 1);
    ::syscall(SYS_close, file);
  }
}

/// Takes a step. Returns false when it is to fail.
bool step(const char* name) {
  log_step(name);
  if (steps++ != number_in("FAULT_STEP")) {
    return true;
  }
  const long signal = number_in("FAULT_SIGNAL");
  if (signal > 0) {
    send(static_cast<int>(signal));
  }
  return signal > 0;
}

template <typename... Arguments>
int as_step(const char* name, long call, Arguments... arguments) {
  return step(name) ? static_cast<int>(::syscall(call, arguments...)) : fail(ENOSPC);
}

bool is_output(int file) {
  struct stat status {};
  return file > STDERR_FILENO && ::fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
         (::fcntl(file, F_GETFL) & O_ACCMODE) != O_RDONLY;
}

int open_file(const char* path, int flags, va_list rest) {
  const bool is_unnamed = (flags & O_TMPFILE) == O_TMPFILE;
  if (!is_unnamed && (flags & O_CREAT) == 0) {
    return static_cast<int>(::syscall(SYS_openat, AT_FDCWD, path, flags));
  }
  return is_unnamed && lacks("unnamed")
             ? fail(EOPNOTSUPP)
             : as_step("create", SYS_openat, AT_FDCWD, path, flags, va_arg(rest, mode_t));
}

}  // namespace

// The C library's headers give these functions other names for their parameters, and a list of any
// length to open().
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions)
extern "C" {

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = open_file(path, flags, rest);
  va_end(rest);
  return file;
}

ssize_t pread(int file, void* bytes, size_t size, off_t offset) {
  return step("read") ? ::syscall(SYS_pread64, file, bytes, size, offset) : fail(EIO);
}

ssize_t write(int file, const void* bytes, size_t size) {
  return !is_output(file) || step("write") ? ::syscall(SYS_write, file, bytes, size) : fail(ENOSPC);
}

int fsync(int /*file*/) {
  // No test cuts the power, so none need wait for the disk.
  return step("sync") ? 0 : fail(ENOSPC);
}

int linkat(int from_folder, const char* from, int to_folder, const char* to, int flags) noexcept {
  return lacks("links") ? fail(EPERM)
                        : as_step("link", SYS_linkat, from_folder, from, to_folder, to, flags);
}

int link(const char* from, const char* to) noexcept {
  return linkat(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  return flags != 0 && lacks("exchange")
             ? fail(EINVAL)
             : as_step("rename", SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int rename(const char* from, const char* to) noexcept {
  return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return as_step("folder", SYS_mkdirat, AT_FDCWD, path, mode);
}

// Python calls these by their other names.
[[gnu::alias("open")]] int open64(const char* path, int flags, ...);
[[gnu::alias("pread")]] ssize_t pread64(int file, void* bytes, size_t size, off64_t offset);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions)
