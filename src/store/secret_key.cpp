#include "store/secret_key.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bitset>
#include <cerrno>
#include <fstream>
#include <set>
#include <span>
#include <system_error>

#include "base/file_error.h"
#include "base/text.h"
#include "io/descriptor.h"
#include "io/output_file.h"
#include "leakbound/error.h"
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

namespace fs = std::filesystem;

static_assert(sizeof(RandomKey::bytes) == kFewestKeyBytes);

[[noreturn]] void refuse_to_replace(const fs::path& path) {
  throw InputError(fmt::format(
      "{} exists, and a key never replaces a file: without its old key, a release draws "
      "everyone again. Choose another name",
      in_quotes(path.native())));
}

struct NewKey {
  RandomKey key = key_from_system();

  ~NewKey() { sodium_memzero(key.bytes.data(), key.bytes.size()); }
};

constexpr std::string_view kLineStart = "leakbound-key-use ";
constexpr std::size_t kMarkBytes = 16;
/// Two marks in hexadecimal, with a space between them.
constexpr std::size_t kLineBytes = kLineStart.size() + 4 * kMarkBytes + 1;
/// A whole line behind one that was cut short, and a CR.
constexpr std::size_t kLongestLine = 2 * kLineBytes + 1;

std::string mark(const SecretKey& key, const HashInput& message) {
  const Digest digest = key.hash(message);
  return fmt::format("{:02x}", fmt::join(std::span(digest).first(kMarkBytes), ""));
}

struct Record {
  std::set<std::string> lines;
  /// Why it is not to be added to.
  std::optional<std::string> fault;
  /// As after a full disk, or an editor that drops the last line end.
  bool ends_within_line = false;
};

/// Returns false for a line that no record has. One that was cut short says nothing.
bool add_line(std::string_view line, Record& record) {
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  if (line.size() >= kLineBytes && line.substr(line.size() - kLineBytes).starts_with(kLineStart)) {
    record.lines.emplace(line.substr(line.size() - kLineBytes));
    return true;
  }
  return line.starts_with(kLineStart) || kLineStart.starts_with(line);
}

Record read_record(const fs::path& path) {
  std::error_code error;
  if (!fs::exists(fs::symlink_status(path, error))) {
    return {};
  }
  std::ifstream file;
  if (fs::is_regular_file(path, error)) {
    file.open(path);
  }
  if (!file.is_open()) {
    return {{}, "it cannot be read"};
  }
  Record record;
  std::string line;
  bool is_record = true;
  for (char c = 0; is_record && file.get(c);) {
    if (c == '\n') {
      is_record = add_line(line, record);
      line.clear();
    } else {
      line += c;
      is_record = line.size() <= kLongestLine;
    }
  }
  record.ends_within_line = !line.empty();
  if (!is_record || !add_line(line, record)) {
    record.fault = "it is some other file";
  }
  return record;
}

/// One appending write, so that two releases at once lose neither line. Returns why it failed.
std::optional<std::string> append_line(const fs::path& path, const std::string& line) {
  errno = ENOSPC;  // What a short write means.
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  if (file.is_open() && ::write(file.number(), line.data(), line.size()) == std::ssize(line) &&
      ::fsync(file.number()) == 0) {
    return std::nullopt;
  }
  return std::generic_category().message(errno);
}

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

void create_key(const fs::path& path) {
  if (path == "-") {
    throw InputError("a key is never written to standard output; name a file");
  }
  // A link is refused too, even to nothing.
  if (std::error_code ignored; fs::exists(fs::symlink_status(path, ignored))) {
    refuse_to_replace(path);
  }
  start_sodium();
  OutputFile file(path, Readers::kOwnerOnly);
  const NewKey made;
  file.write_unbuffered({reinterpret_cast<const char*>(made.key.bytes.data()), kFewestKeyBytes});
  if (!file.commit_if_new()) {
    refuse_to_replace(path);
  }
}

fs::path record_path(const fs::path& key) {
  // Every link to a key shares its record.
  std::error_code error;
  fs::path path = fs::is_symlink(key, error) ? fs::canonical(key, error) : key;
  return (error ? fs::path(key) : path) += ".used";
}

std::vector<Message> record_use(const SecretKey& key, const Digest& mechanism) {
  const std::string name = in_quotes(key.path().native());
  const fs::path path = record_path(key.path());
  const std::string own =
      fmt::format("{}{} ", kLineStart, mark(key, HashInput().text("leakbound record key 1")));
  const std::string line =
      own + mark(key, HashInput().text("leakbound record use 1").digest(mechanism));

  std::error_code error;
  Record record =
      fs::is_regular_file(key.path(), error) ? read_record(path) : Record{{}, "the key is a pipe"};
  const bool is_known = record.lines.contains(line);
  const auto uses = std::ranges::count_if(
      record.lines, [&](const std::string& other) { return other.starts_with(own); });
  std::vector<Message> warnings;
  if (uses > (is_known ? 1 : 0)) {
    warnings.push_back(message(
        "key-reused",
        "the key {} has also been used with another mechanism. A second mechanism draws everyone "
        "again, and two releases of the same people can reveal far more together than either bound "
        "allows. Apply one saved mechanism every time, or measure them together with audit",
        name));
  } else if (uses == 0 && !record.lines.empty()) {
    warnings.push_back(
        message("key-changed",
                "the key {} has changed since its last release, so everyone is drawn again, and "
                "the old and new releases can reveal far more together than the bound allows",
                name));
  }
  if (!is_known && !record.fault) {
    record.fault = append_line(path, (record.ends_within_line ? "\n" : "") + line + '\n');
  }
  if (!is_known && record.fault) {
    warnings.push_back(message("key-use-not-noted",
                               "this use of the key could not be noted in {} ({}), so no warning "
                               "will come if the key later meets a different mechanism",
                               in_quotes(path.native()), *record.fault));
  }
  return warnings;
}

}  // namespace leakbound
