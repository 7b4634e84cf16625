#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

namespace leakbound {

/// Whoever knows the key of a release can undo its noise, so it is never shown or stored.
struct RandomKey {
  std::array<unsigned char, 32> bytes{};
};

/// Must precede any other use of libsodium.
void start_sodium();

RandomKey key_from_system();

/// Uniform bits from ChaCha20. Streams with one key and different numbers are independent.
class RandomStream {
 public:
  RandomStream(const RandomKey& key, std::uint64_t number);
  RandomStream(const RandomStream&) = delete;
  RandomStream& operator=(const RandomStream&) = delete;
  ~RandomStream();

  std::uint64_t next() {
    if (used_ == words_.size()) {
      refill();
    }
    return words_[used_++];
  }

  /// Exactly uniform on 0 to bound - 1.
  std::uint64_t below(std::uint64_t bound);
  /// Gives each order the same chance.
  void shuffle(std::span<std::uint32_t> items);

 private:
  static constexpr std::size_t kWords = 512;

  void refill();

  RandomKey key_;
  std::uint64_t number_;
  std::uint64_t blocks_ = 0;
  std::array<std::uint64_t, kWords> words_{};
  std::size_t used_ = kWords;
};

}  // namespace leakbound
