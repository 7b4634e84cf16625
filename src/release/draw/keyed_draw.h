#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "release/route/router.h"
#include "store/secret_key.h"

namespace leakbound {

/// Draws that can be repeated. Safe to share between threads. Both arguments must outlive it.
class KeyedDraw {
 public:
  KeyedDraw(const SecretKey& key, const Routes& routes);

  /// The place, in the route, of the line that this person gets. `scratch` saves allocations.
  [[nodiscard]] std::size_t draw(std::string_view id, std::size_t route, HashInput& scratch) const;

  [[nodiscard]] const Digest& mechanism() const { return fingerprint_; }

 private:
  const SecretKey& key_;
  const Routes& routes_;
  Digest fingerprint_;
  /// The running sums of each route's weights.
  std::vector<std::vector<std::uint64_t>> ends_;
};

}  // namespace leakbound
