#include <fcntl.h>
#include <fmt/core.h>
#include <sodium.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

#include "base/file_error.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "leakbound/key.h"
#include "release/random.h"
#include "table/descriptor.h"

namespace leakbound {
namespace {

static_assert(sizeof(RandomKey::bytes) == kFewestKeyBytes);

std::string cannot_write(const std::filesystem::path& path, int code) {
  return fmt::format(
      "cannot write {}: {}", in_quotes(path.native()),
      code == ENOENT ? "its folder does not exist" : std::generic_category().message(code));
}

}  // namespace

void create_key(const std::filesystem::path& path) {
  start_sodium();
  // O_EXCL refuses a link too, and leaves no moment between the look and the creation.
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file.is_open()) {
    const int code = errno;
    if (code == EEXIST) {
      throw InputError(fmt::format(
          "{} exists, and a key never replaces a file: without its old key, a release draws "
          "everyone again. Choose another name",
          in_quotes(path.native())));
    }
    if (code == ENOSPC || code == EDQUOT || code == EIO) {
      throw Error(cannot_write(path, code));
    }
    refuse_name(code, cannot_write(path, code));
  }
  RandomKey key = key_from_system();
  errno = ENOSPC;  // What a short write means.
  const bool written =
      ::write(file.number(), key.bytes.data(), key.bytes.size()) == std::ssize(key.bytes) &&
      ::fsync(file.number()) == 0;
  const int code = errno;
  sodium_memzero(key.bytes.data(), key.bytes.size());
  if (!written) {
    ::unlink(path.c_str());
    throw Error(cannot_write(path, code));
  }
}

}  // namespace leakbound
