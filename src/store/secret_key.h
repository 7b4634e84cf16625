#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "leakbound/counts.h"

// What is hashed here is a permanent format, which docs/release.md sets out. Any change to it would
// draw everyone again, and let old and new releases be averaged.

namespace leakbound {

/// BLAKE2b-256.
using Digest = std::array<unsigned char, 32>;

/// Bytes to hash. Every part carries its length, so no two sequences of parts give the same bytes.
class HashInput {
 public:
  /// Eight bytes, the lowest first.
  HashInput& number(std::uint64_t value);
  /// Its size as a number, then its bytes.
  HashInput& text(std::string_view value);
  HashInput& digest(const Digest& value);
  /// How many there are, then each as a text.
  HashInput& texts(const Cells& values);

  void clear() { bytes_.clear(); }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

Digest hash(const HashInput& message);

/// The digest of a key file.
class SecretKey {
 public:
  /// Throws InputError when the file cannot be read or is too short. It may be a pipe.
  explicit SecretKey(std::filesystem::path path);
  /// The same key on another machine, from its digest().
  explicit SecretKey(const Digest& digest) : digest_(digest) {}
  SecretKey(const SecretKey&) = delete;
  SecretKey& operator=(const SecretKey&) = delete;
  ~SecretKey();

  [[nodiscard]] Digest hash(const HashInput& message) const;
  /// As secret as the file. Only for the machines that draw with it.
  [[nodiscard]] const Digest& digest() const { return digest_; }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool is_readable_by_others() const { return readable_by_others_; }
  /// Whether it has so few distinct bytes that it can hardly be random.
  [[nodiscard]] bool looks_guessable() const { return looks_guessable_; }

 private:
  std::filesystem::path path_;
  Digest digest_{};
  bool readable_by_others_ = false;
  bool looks_guessable_ = false;
};

/// The file, beside a key, that lists the mechanisms that the key has met. It holds only keyed
/// hashes, which give away neither the key nor the mechanisms.
std::filesystem::path record_path(const std::filesystem::path& key);

/// Adds a mechanism to the key's record, and returns warnings about what the record shows. A record
/// that cannot be read or written is a warning too, and never an error.
std::vector<Message> record_use(const SecretKey& key, const Digest& mechanism);

}  // namespace leakbound
