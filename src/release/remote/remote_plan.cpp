#include "release/remote/remote_plan.h"

namespace leakbound {

std::uint64_t tuple_tag(const SecretKey& seed, const Cells& cells) {
  const Digest digest = seed.hash(HashInput().text("tuple").texts(cells));
  std::uint64_t tag = 0;
  for (std::size_t byte = 0; byte < sizeof(tag); ++byte) {
    tag = tag << 8U | digest[byte];
  }
  return tag;
}

}  // namespace leakbound
