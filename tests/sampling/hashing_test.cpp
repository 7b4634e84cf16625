#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "release/checks/repeated_ids.h"
#include "store/hash_batch.h"
#include "support/targets.h"

namespace leakbound {
namespace {

TEST(HashBatch, AgreesWithLibsodiumAtEveryLengthOnEveryInstructionSet) {
  start_sodium();
  std::mt19937_64 random(1);
  Digest secret{};
  std::ranges::generate(secret, [&] { return static_cast<unsigned char>(random()); });
  const SecretKey key(secret);
  // Neighbours differ in length, so that the lanes of a vector end after different blocks.
  std::vector<HashInput> messages(401);
  std::vector<std::uint64_t> expected(messages.size());
  for (std::size_t i = 0; i < messages.size(); ++i) {
    std::string text(i * 150 % messages.size(), ' ');
    std::ranges::generate(text, [&] { return static_cast<char>(random()); });
    std::memcpy(&expected[i], key.hash(messages[i].text(text)).data(), sizeof(std::uint64_t));
  }
  with_each_target([&] {
    HashBatch batch(key);
    for (const HashInput& input : messages) {
      const std::string_view bytes = input.bytes();
      batch.add({bytes.substr(0, 5), bytes.substr(5)});
    }
    EXPECT_EQ(batch.finish(), expected);
    EXPECT_TRUE(batch.finish().empty());
  });
}

TEST(RepeatedIds, CountsTheSameWithAnyMemory) {
  std::vector<std::string> ids(3000, "often");
  for (int row = 0; row < 30'000; ++row) {
    ids.push_back(std::to_string(row % 25'000));
  }
  for (const RepeatedIds::Sizes sizes : {RepeatedIds::Sizes(), {4, 1000}, {3, 8}}) {
    RepeatedIds repeated({.path = "t.csv"}, sizes);
    std::vector<Tag> tags;
    repeated.tag(ids, tags);
    repeated.add(tags);
    EXPECT_EQ(repeated.count(2), 2999 + 5000);
  }
}

}  // namespace
}  // namespace leakbound
