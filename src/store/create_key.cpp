#include <fmt/core.h>
#include <sodium.h>

#include <string_view>
#include <system_error>

#include "base/text.h"
#include "io/output_file.h"
#include "leakbound/error.h"
#include "leakbound/key.h"
#include "store/random.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

static_assert(sizeof(RandomKey::bytes) == kFewestKeyBytes);

[[noreturn]] void refuse_to_replace(const fs::path& path) {
  throw InputError(fmt::format(
      "{} exists, and a key never replaces a file: without its old key, a release draws "
      "everyone again. Choose another name",
      in_quotes(path.native())));
}

struct NewKey {
  RandomKey key = key_from_system();

  ~NewKey() { sodium_memzero(key.bytes.data(), key.bytes.size()); }
};

}  // namespace

void create_key(const fs::path& path) {
  if (path == "-") {
    throw InputError("a key is never written to standard output; name a file");
  }
  // A link is refused too, even to nothing.
  if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored))) {
    refuse_to_replace(path);
  }
  start_sodium();
  OutputFile file(path, Readers::kOwnerOnly);
  const NewKey made;
  file.write_unbuffered({reinterpret_cast<const char*>(made.key.bytes.data()), kFewestKeyBytes});
  if (!file.commit_if_new()) {
    refuse_to_replace(path);
  }
}

}  // namespace leakbound
