// BLAKE2b as RFC 7693 defines it, with one message in each lane. The tests compare it with
// libsodium on every instruction set.

#include "store/hash_batch.h"

#include <sodium.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

// Highway compiles this file once per instruction set, by including it again.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "store/hash_batch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace leakbound::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t kMostLanes = 8;
constexpr std::size_t kBlockWords = 16;
constexpr std::size_t kBlockBytes = 8 * kBlockWords;
using LaneTag = hn::CappedTag<std::uint64_t, kMostLanes>;
using Vector = hn::Vec<LaneTag>;
/// One word of each message.
struct alignas(64) Word {
  std::array<std::uint64_t, kMostLanes> lanes;
};
using Words = std::array<Word, kBlockWords>;

constexpr HashBatch::State kInitialWords = {
    0x6a09e667f3bcc908U, 0xbb67ae8584caa73bU, 0x3c6ef372fe94f82bU, 0xa54ff53a5f1d36f1U,
    0x510e527fade682d1U, 0x9b05688c2b3e6c1fU, 0x1f83d9abfb41bd6bU, 0x5be0cd19137e2179U};
/// For each round, the order of the block's words: one in each hexadecimal digit.
constexpr std::array<std::uint64_t, 12> kWordOrders = {
    0x0123456789abcdefU, 0xea489fd61c02b753U, 0xb8c052fdae367194U, 0x7931dcbe265a40f8U,
    0x905724afe1bc683dU, 0x2c6a0b834d75fe19U, 0xc51fed4a0763928bU, 0xdb7ec13950f4862aU,
    0x6fe9b308c2d714a5U, 0xa2847615fb9e3cd0U, 0x0123456789abcdefU, 0xea489fd61c02b753U};

HWY_INLINE Vector load(const Word& word) { return hn::Load(LaneTag(), word.lanes.data()); }
HWY_INLINE void store(Vector vector, Word& word) {
  hn::Store(vector, LaneTag(), word.lanes.data());
}

template <int Bits>
HWY_INLINE Vector rotated(Vector vector) {
#if HWY_TARGET == HWY_AVX2
  // It has no rotation, but moves whole bytes in one step.
  if constexpr (Bits % 8 == 0) {
    constexpr std::uint64_t kLow = std::rotr(std::uint64_t{0x0706050403020100U}, Bits);
    alignas(16) constexpr std::array<std::uint64_t, 2> kBytes = {kLow, kLow + 0x0808080808080808U};
    return hn::TableLookupBytes(vector, hn::LoadDup128(LaneTag(), kBytes.data()));
  }
#endif
  return hn::RotateRight<Bits>(vector);
}

/// The RFC's function G. The first four steps of a round mix columns, and the others diagonals.
template <std::size_t Step>
HWY_INLINE void mix(Words& work, const Words& block, std::uint64_t order) {
  constexpr std::size_t kSlant = Step / 4;
  Word& first = work[Step % 4];
  Word& second = work[4 + (Step + kSlant) % 4];
  Word& third = work[8 + (Step + 2 * kSlant) % 4];
  Word& fourth = work[12 + (Step + 3 * kSlant) % 4];
  Vector a =
      hn::Add(hn::Add(load(first), load(block[(order >> (60 - 8 * Step)) % 16])), load(second));
  Vector d = rotated<32>(hn::Xor(load(fourth), a));
  Vector c = hn::Add(load(third), d);
  Vector b = rotated<24>(hn::Xor(load(second), c));
  a = hn::Add(hn::Add(a, load(block[(order >> (56 - 8 * Step)) % 16])), b);
  d = rotated<16>(hn::Xor(d, a));
  c = hn::Add(c, d);
  b = rotated<63>(hn::Xor(b, c));
  store(a, first);
  store(b, second);
  store(c, third);
  store(d, fourth);
}

/// The RFC's function F. `bytes` counts those hashed so far, and `is_last` is all ones or zero.
void compress(std::array<Word, 8>& state, const Words& block, const Word& bytes,
              const Word& is_last) {
  Words work;  // NOLINT(cppcoreguidelines-pro-type-member-init): the loop sets it.
  for (std::size_t i = 0; i < state.size(); ++i) {
    store(load(state[i]), work[i]);
    store(hn::Set(LaneTag(), kInitialWords[i]), work[8 + i]);
  }
  store(hn::Xor(load(work[12]), load(bytes)), work[12]);
  store(hn::Xor(load(work[14]), load(is_last)), work[14]);
  for (const std::uint64_t order : kWordOrders) {
    mix<0>(work, block, order);
    mix<1>(work, block, order);
    mix<2>(work, block, order);
    mix<3>(work, block, order);
    mix<4>(work, block, order);
    mix<5>(work, block, order);
    mix<6>(work, block, order);
    mix<7>(work, block, order);
  }
  for (std::size_t i = 0; i < state.size(); ++i) {
    store(hn::Xor(load(state[i]), hn::Xor(load(work[i]), load(work[8 + i]))), state[i]);
  }
}

void hash_key(const Digest& key, HashBatch::State& after_key) {
  std::array<Word, 8> state{};
  for (std::size_t i = 0; i < state.size(); ++i) {
    state[i].lanes[0] = kInitialWords[i];
  }
  // The parameters: sequential hashing, and the sizes of the key and of the digest.
  state[0].lanes[0] ^= 0x01010000U | sizeof(Digest) << 8U | sizeof(Digest);
  Words block{};
  for (std::size_t i = 0; i < sizeof(Digest) / 8; ++i) {
    std::memcpy(block[i].lanes.data(), &key[8 * i], 8);
  }
  compress(state, block, {{kBlockBytes}}, {});
  for (std::size_t i = 0; i < state.size(); ++i) {
    after_key[i] = state[i].lanes[0];
  }
  sodium_memzero(&block, sizeof(block));
  sodium_memzero(&state, sizeof(state));
}

void copy_block(const std::uint64_t* words, const HashBatch::Place& place, std::size_t done,
                std::size_t lane, Words& block) {
  // A message that has ended hashes its first block again, and the result is not used.
  const std::uint64_t* const own = words + place.first_word + (done < place.bytes ? done / 8 : 0);
  for (std::size_t i = 0; i < kBlockWords; ++i) {
    block[i].lanes[lane] = own[i];
  }
}

void hash_messages(const HashBatch::State& after_key, const std::uint64_t* words,
                   std::span<const HashBatch::Place> places, std::uint64_t* digests) {
  std::array<Word, 8> state{};
  Words block{};
  Word bytes{};
  Word is_last{};
  for (std::size_t first = 0; first < places.size(); first += hn::Lanes(LaneTag())) {
    const auto group = places.subspan(first, std::min(hn::Lanes(LaneTag()), places.size() - first));
    for (std::size_t i = 0; i < state.size(); ++i) {
      store(hn::Set(LaneTag(), after_key[i]), state[i]);
    }
    const std::size_t longest = std::ranges::max(group, {}, &HashBatch::Place::bytes).bytes;
    for (std::size_t done = 0; done < longest; done += kBlockBytes) {
      for (std::size_t lane = 0; lane < group.size(); ++lane) {
        copy_block(words, group[lane], done, lane, block);
        bytes.lanes[lane] = kBlockBytes + std::min(done + kBlockBytes, group[lane].bytes);
        is_last.lanes[lane] = done + kBlockBytes >= group[lane].bytes ? ~std::uint64_t{0} : 0;
      }
      compress(state, block, bytes, is_last);
      for (std::size_t lane = 0; lane < group.size(); ++lane) {
        digests[first + lane] =
            done < group[lane].bytes ? state[0].lanes[lane] : digests[first + lane];
      }
    }
  }
}

}  // namespace
}  // namespace leakbound::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace leakbound {

HWY_EXPORT(hash_key);
HWY_EXPORT(hash_messages);

HashBatch::HashBatch(const SecretKey& key) {
  HWY_DYNAMIC_DISPATCH(hash_key)(key.digest(), after_key_);
}

HashBatch::~HashBatch() { sodium_memzero(&after_key_, sizeof(after_key_)); }

void HashBatch::add(std::initializer_list<std::string_view> parts) {
  // So few messages stay in the processor's nearest cache until they are hashed.
  constexpr std::size_t kMostPending = 64;
  std::size_t bytes = 0;
  for (const std::string_view part : parts) {
    bytes += part.size();
  }
  const Place& place = pending_.emplace_back(Place{used_words_, bytes});
  used_words_ += (bytes + 127) / 128 * 16;
  words_.resize(std::max(words_.size(), used_words_));
  char* next = reinterpret_cast<char*>(&words_[place.first_word]);
  for (const std::string_view part : parts) {
    next = std::ranges::copy(part, next).out;
  }
  if (pending_.size() == kMostPending) {
    hash_pending();
  }
}

void HashBatch::hash_pending() {
  const std::size_t before = digests_.size();
  digests_.resize(before + pending_.size());
  HWY_DYNAMIC_DISPATCH(hash_messages)
  (after_key_, words_.data(), pending_, digests_.data() + before);
  pending_.clear();
  std::fill_n(words_.begin(), std::exchange(used_words_, 0), 0);
}

std::vector<std::uint64_t> HashBatch::finish() {
  hash_pending();
  return std::exchange(digests_, {});
}

}  // namespace leakbound
#endif
