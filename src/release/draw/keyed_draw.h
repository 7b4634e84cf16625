#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "release/route/router.h"
#include "store/secret_key.h"

namespace leakbound {

/// Draws that can be repeated. Safe to share between threads. The key must outlive it.
class KeyedDraw {
 public:
  KeyedDraw(const SecretKey& key, const Routes& routes);

  /// For each person, the place in their route of the line that they get.
  [[nodiscard]] std::vector<std::size_t> draw(std::span<const std::string> ids,
                                              std::span<const std::size_t> routes) const;

  [[nodiscard]] const Digest& mechanism() const { return fingerprint_; }

 private:
  const SecretKey& key_;
  Digest fingerprint_;
  /// The running sums of each route's weights.
  std::vector<std::vector<std::uint64_t>> ends_;
  /// What is hashed before the id, and for each route what is hashed after it.
  HashInput before_id_;
  std::vector<HashInput> after_id_;
};

}  // namespace leakbound
