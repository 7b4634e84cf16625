#include "store/secret_key.h"

#include <fcntl.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bitset>
#include <cerrno>
#include <span>
#include <system_error>
#include <utility>

#include "base/file_error.h"
#include "base/message.h"
#include "base/text.h"
#include "io/descriptor.h"
#include "leakbound/key.h"
#include "store/random.h"

namespace leakbound {
namespace {

/// Thirty-two random hexadecimal digits have fewer with a chance below one in a hundred million.
constexpr std::size_t kFewestDistinctBytes = 7;

[[noreturn]] void refuse_key(const std::filesystem::path& path, const Message& cause,
                             int code = 0) {
  refuse_name(
      code, message("unusable-key", "cannot use the key {}: {}", in_quotes(path.native()), cause));
}

Digest blake2b(const HashInput& message, std::span<const unsigned char> key) {
  Digest digest;
  crypto_generichash_blake2b(digest.data(), digest.size(),
                             reinterpret_cast<const unsigned char*>(message.bytes().data()),
                             message.bytes().size(), key.data(), key.size());
  return digest;
}

/// What reading a key leaves in memory.
struct Scratch {
  crypto_generichash_blake2b_state state;
  std::array<unsigned char, 4096> block;

  ~Scratch() { sodium_memzero(this, sizeof(*this)); }
};

}  // namespace

HashInput& HashInput::number(std::uint64_t value) {
  std::array<char, 8> bytes{};
  for (char& byte : bytes) {
    byte = static_cast<char>(value & 0xffU);
    value >>= 8U;
  }
  bytes_.append(bytes.data(), bytes.size());
  return *this;
}

HashInput& HashInput::text(std::string_view value) {
  number(value.size()).bytes_ += value;
  return *this;
}

HashInput& HashInput::digest(const Digest& value) {
  return text({reinterpret_cast<const char*>(value.data()), value.size()});
}

HashInput& HashInput::texts(const Cells& values) {
  number(values.size());
  for (const std::string& value : values) {
    text(value);
  }
  return *this;
}

Digest hash(const HashInput& message) {
  start_sodium();
  return blake2b(message, {});
}

SecretKey::SecretKey(std::filesystem::path path) : path_(std::move(path)) {
  start_sodium();
  const Descriptor file(::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  struct stat status {};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) {
    const int code = errno;
    refuse_key(path_,
               code == ENOENT ? compose("it does not exist. Find the key of any earlier release; "
                                        "for a first one, make a key with {}",
                                        command("key"))
                              : std::generic_category().message(code),
               code);
  }
  if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
    refuse_key(path_, "it is a folder or a device, not a file");
  }
  Scratch scratch{};
  crypto_generichash_blake2b_init(&scratch.state, nullptr, 0, digest_.size());
  std::uint64_t size = 0;
  std::bitset<256> distinct;
  while (const ssize_t got = ::read(file.number(), scratch.block.data(), scratch.block.size())) {
    if (got < 0 && errno != EINTR) {
      refuse_key(path_, std::generic_category().message(errno));
    }
    const auto bytes = std::span(scratch.block).first(got < 0 ? 0 : got);
    crypto_generichash_blake2b_update(&scratch.state, bytes.data(), bytes.size());
    size += bytes.size();
    for (const unsigned char byte : bytes) {
      distinct.set(byte);
    }
  }
  if (size < kFewestKeyBytes) {
    refuse_key(path_, compose("it has {} of the {} bytes that a key needs; make one with {}", size,
                              kFewestKeyBytes, command("key")));
  }
  crypto_generichash_blake2b_final(&scratch.state, digest_.data(), digest_.size());
  readable_by_others_ = S_ISREG(status.st_mode) && (status.st_mode & (S_IRGRP | S_IROTH)) != 0;
  looks_guessable_ = distinct.count() < kFewestDistinctBytes;
}

SecretKey::~SecretKey() { sodium_memzero(digest_.data(), digest_.size()); }

Digest SecretKey::hash(const HashInput& message) const { return blake2b(message, digest_); }

}  // namespace leakbound
