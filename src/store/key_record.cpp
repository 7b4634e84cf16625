#include "store/key_record.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <set>
#include <span>
#include <system_error>

#include "base/message.h"
#include "base/text.h"
#include "io/descriptor.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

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
