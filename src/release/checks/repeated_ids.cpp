#include "release/checks/repeated_ids.h"

#include <sodium.h>

#include <algorithm>
#include <atomic>
#include <bit>

#include "base/hash_set.h"
#include "base/parallel.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

static_assert(sizeof(Tag) == crypto_shorthash_siphashx24_BYTES);
static_assert(sizeof(RandomKey::bytes) >= crypto_shorthash_siphashx24_KEYBYTES);

/// A share and a word of the tag make 73 bits. Two of a hundred million ids then agree by chance in
/// one release of two million, and the harm is a needless warning.
constexpr std::size_t kIdShares = 512;

}  // namespace

RepeatedIds::RepeatedIds(const Table& table, Sizes sizes)
    : table_(table.path), sizes_(sizes), shares_(kIdShares) {}

void RepeatedIds::tag(const std::vector<std::string>& ids, std::vector<Tag>& tags) const {
  tags.resize(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    crypto_shorthash_siphashx24(reinterpret_cast<unsigned char*>(tags[row].data()),
                                reinterpret_cast<const unsigned char*>(ids[row].data()),
                                ids[row].size(), key_.bytes.data());
  }
}

void RepeatedIds::add(const std::vector<Tag>& tags) {
  for (const Tag& tag : tags) {
    Share& share = shares_[tag[0] % kIdShares];
    share.held.push_back(tag[1]);
    if (share.held.size() == sizes_.block) {
      if (!spool_) {
        spool_.emplace(table_);
      }
      spool_->write({reinterpret_cast<const char*>(share.held.data()), 8 * sizes_.block});
      share.blocks.push_back(blocks_++);
      share.held.clear();
    }
  }
}

/// `different` is about the number of different hashes in a share.
std::uint64_t RepeatedIds::count_in(const Share& share, const InputFile* spooled,
                                    std::size_t different) const {
  const std::size_t rounds = std::bit_ceil(1 + different / sizes_.counted_at_once);
  std::vector<std::uint64_t> block(share.blocks.empty() ? 0 : sizes_.block);
  const std::span bytes(reinterpret_cast<char*>(block.data()), 8 * block.size());
  std::uint64_t repeats = 0;
  for (std::size_t round = 0; round < rounds; ++round) {
    HashSet seen(different / rounds);
    const auto count_among = [&](const std::vector<std::uint64_t>& hashes) {
      for (const std::uint64_t hash : hashes) {
        repeats += ((hash >> 32U) & (rounds - 1)) == round && !seen.insert(hash) ? 1 : 0;
      }
    };
    count_among(share.held);
    for (const std::uint64_t number : share.blocks) {
      if (spooled->read_at(number * bytes.size(), bytes) != bytes.size()) {
        throw Error("a temporary file was cut short");
      }
      count_among(block);
    }
  }
  return repeats;
}

std::uint64_t RepeatedIds::count(unsigned threads) {
  std::optional<InputFile> spooled;
  if (spool_) {
    spooled.emplace(std::move(*spool_).finish());
  }
  // Different ids spread evenly, so a share is larger than the smallest mostly by its repeats.
  std::size_t smallest = SIZE_MAX;
  for (const Share& share : shares_) {
    smallest = std::min(smallest, share.held.size() + share.blocks.size() * sizes_.block);
  }
  std::atomic<std::uint64_t> repeats = 0;
  parallel_for(kIdShares, spooled ? threads : 1, [&](std::size_t share) {
    repeats += count_in(shares_[share], spooled ? &*spooled : nullptr, smallest);
  });
  return repeats;
}

}  // namespace leakbound
