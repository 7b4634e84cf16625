#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "store/secret_key.h"

namespace leakbound {

/// Hashes many short messages as SecretKey::hash() does, several at a time in the lanes of a
/// vector. libsodium takes one at a time and hashes the key again for each, which is several times
/// slower.
class HashBatch {
 public:
  explicit HashBatch(const SecretKey& key);
  HashBatch(const HashBatch&) = delete;
  HashBatch& operator=(const HashBatch&) = delete;
  ~HashBatch();

  /// Adds the message that the parts make together. It must not be empty.
  void add(std::initializer_list<std::string_view> parts);
  /// The first eight bytes of each message's digest, the lowest first. It empties the batch.
  std::vector<std::uint64_t> finish();

  /// A message among the words of all, padded with zeros to whole blocks.
  struct Place {
    std::size_t first_word;
    std::size_t bytes;
  };
  using State = std::array<std::uint64_t, 8>;

 private:
  void hash_pending();

  /// As secret as the key.
  State after_key_{};
  std::vector<std::uint64_t> words_;
  std::size_t used_words_ = 0;
  std::vector<Place> pending_;
  std::vector<std::uint64_t> digests_;
};

}  // namespace leakbound
