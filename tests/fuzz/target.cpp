#include "fuzz/target.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "support/files.h"

namespace leakbound::fuzz {

const std::vector<Target>& targets() {
  static const std::vector<Target> all = {
      scanner_target(),  reader_target(), threads_target(), writer_target(), mechanism_target(),
      codebook_target(), key_target(),    matrix_target(),  costs_target(),  numbers_target(),
      dates_target(),    coding_target(), text_target()};
  return all;
}

void require(bool holds, std::string_view rule) {
  if (!holds) {
    throw std::logic_error(fmt::format("broken: {}", rule));
  }
}

void require_equal(std::string_view found, std::string_view expected, std::string_view rule) {
  if (found != expected) {
    throw std::logic_error(fmt::format("broken: {}\n   found: {}\nexpected: {}", rule,
                                       printable(found), printable(expected)));
  }
}

void check_message(const Error& error) {
  const std::string_view message = error.what();
  require(!message.empty(), "an error has a message");
  require(printable(message) == message, "a message is printable: " + printable(message));
}

std::size_t Choices::below(std::size_t bound) {
  if (rest_.empty()) {
    return 0;
  }
  const auto choice = static_cast<unsigned char>(rest_.front() - '0');
  rest_.remove_prefix(1);
  return choice % bound;
}

Cells split(std::string_view text, char between) {
  Cells parts;
  for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1) {
    parts.emplace_back(text.substr(start, text.find(between, start) - start));
  }
  return parts;
}

std::string csv_quoted(std::string_view cell) {
  std::string text = "\"";
  for (const char c : cell) {
    text.append(c == '"' ? 2 : 1, c);
  }
  return text + '"';
}

bool has_zero_byte(const Columns& names) {
  return std::ranges::any_of(
      names, [](const std::string& name) { return name.find('\0') != std::string::npos; });
}

std::string listing(const Counts& counts) {
  std::string text;
  const auto add = [&](const Cells& cells) {
    for (const std::string& cell : cells) {
      text.append(csv_quoted(cell)).push_back(',');
    }
  };
  add(counts.columns());
  for (const auto& [cells, weight] : counts) {
    text += '\n';
    add(cells);
    text += weight.to_string();
  }
  return text;
}

std::filesystem::path scratch_path(std::string_view name) {
  static const TempDir folder;
  return folder / name;
}

std::filesystem::path scratch_file(std::string_view name, std::string_view bytes) {
  std::filesystem::path path = scratch_path(name);
  // Some file systems wait for the disk when a file is overwritten.
  std::filesystem::remove(path);
  write_file(path, bytes);
  return path;
}

std::string contents(const std::filesystem::path& path) { return read_file(path); }

}  // namespace leakbound::fuzz
