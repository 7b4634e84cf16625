#include "store/random.h"

#include <sodium.h>

#include "base/uint128.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

constexpr std::size_t kChaChaBlockBytes = 64;
static_assert(sizeof(RandomKey::bytes) == crypto_stream_chacha20_KEYBYTES);
static_assert(sizeof(std::uint64_t) == crypto_stream_chacha20_NONCEBYTES);

}  // namespace

void start_sodium() {
  static const bool started = sodium_init() >= 0;
  if (!started) {
    throw Error("the random generator of libsodium could not be started");
  }
}

RandomKey key_from_system() {
  start_sodium();
  RandomKey key;
  randombytes_buf(key.bytes.data(), key.bytes.size());
  return key;
}

RandomStream::RandomStream(const RandomKey& key, std::uint64_t number)
    : key_(key), number_(number) {
  start_sodium();
}

RandomStream::~RandomStream() {
  sodium_memzero(key_.bytes.data(), key_.bytes.size());
  sodium_memzero(words_.data(), sizeof(words_));
}

// Lemire's method: the high word of a product, redrawn in the 2^64 mod bound cases that bias it.
void RandomStream::shuffle(std::span<std::uint32_t> items) {
  for (std::size_t left = items.size(); left > 1; --left) {
    std::swap(items[left - 1], items[below(left)]);
  }
}

std::uint64_t RandomStream::below(std::uint64_t bound) {
  for (;;) {
    const Uint128 product = Uint128{next()} * bound;
    const auto low = static_cast<std::uint64_t>(product);
    if (low >= bound || low >= (0 - bound) % bound) {
      return static_cast<std::uint64_t>(product >> 64U);
    }
  }
}

void RandomStream::refill() {
  // Only the encrypting call can start at a given block, so this encrypts zeros.
  words_.fill(0);
  auto* bytes = reinterpret_cast<unsigned char*>(words_.data());
  crypto_stream_chacha20_xor_ic(bytes, bytes, sizeof(words_),
                                reinterpret_cast<const unsigned char*>(&number_), blocks_,
                                key_.bytes.data());
  blocks_ += sizeof(words_) / kChaChaBlockBytes;
  used_ = 0;
}

}  // namespace leakbound
