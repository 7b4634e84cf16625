#include "present/report/provenance.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <system_error>

#include "base/cell_text.h"
#include "present/html/markup.h"

namespace leakbound::reporting {
namespace {

class Sha256 {
 public:
  Sha256() { crypto_hash_sha256_init(&state_); }

  void add(std::string_view bytes) {
    crypto_hash_sha256_update(&state_, reinterpret_cast<const unsigned char*>(bytes.data()),
                              bytes.size());
  }

  std::string hex() {
    std::array<unsigned char, crypto_hash_sha256_BYTES> digest{};
    crypto_hash_sha256_final(&state_, digest.data());
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  crypto_hash_sha256_state state_{};
};

std::string in_double_quotes(const std::string& cell) {
  std::string text = "\"";
  for (const char byte : cell) {
    text.append(byte == '"' ? 2 : 1, byte);
  }
  return text + '"';
}

std::string quoted_row(const Cells& cells, const std::string& last) {
  std::string row;
  for (const std::string& cell : cells) {
    row += in_double_quotes(cell) + ',';
  }
  return fmt::format("{}\"{}\"\n", row, last);
}

bool needs_no_quotes(char byte) {
  return (byte >= '0' && byte <= '9') || (byte >= 'a' && byte <= 'z') ||
         (byte >= 'A' && byte <= 'Z') ||
         std::string_view("+,-./:=@_").find(byte) != std::string_view::npos;
}

std::string shell_word(const std::string& word) {
  if (!word.empty() && word.front() != '=' && std::ranges::all_of(word, needs_no_quotes)) {
    return word;
  }
  const bool is_shown_as_it_is = markup::visible(word) == word;
  std::string quoted = is_shown_as_it_is ? "'" : "$'";
  for (const char byte : word) {
    if (!is_shown_as_it_is && !needs_no_quotes(byte)) {
      quoted += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
    } else if (byte == '\'') {
      quoted += "'\\''";
    } else {
      quoted += byte;
    }
  }
  return quoted + '\'';
}

}  // namespace

bool can_be_read_again(const std::filesystem::path& path) {
  std::error_code ignored;
  return !is_stream(path) && !path.native().starts_with("/dev/fd/") &&
         std::filesystem::exists(path, ignored);
}

std::string sha256_of_text(std::string_view text) {
  Sha256 sum;
  sum.add(text);
  return sum.hex();
}

std::string sha256_of_file(const std::filesystem::path& path) {
  return sha256_of_file(InputFile(path));
}

std::string sha256_of_file(const InputFile& file) {
  Sha256 sum;
  std::string buffer(std::size_t{1} << 18U, '\0');
  std::uint64_t offset = 0;
  while (const std::size_t bytes = file.read_at(offset, buffer)) {
    sum.add({buffer.data(), bytes});
    offset += bytes;
  }
  return sum.hex();
}

std::string sha256_of_counts(const Counts& counts) {
  Sha256 sum;
  sum.add(quoted_row(counts.columns(), "count"));
  for (const auto& [cells, weight] : counts) {
    sum.add(quoted_row(cells, weight.to_string()));
  }
  return sum.hex();
}

std::vector<MessagePart> reading_options(const Table& table) {
  std::vector<MessagePart> options;
  const auto add = [&](bool is_set, MessagePart setting) {
    if (is_set) {
      options.push_back(std::move(setting));
    }
  };
  const char separator = table.separator.value_or(',');
  add(table.weight.has_value(), option("weight", table.weight.value_or("")));
  add(!table.header, option("no-header"));
  add(table.separator.has_value(),
      option("sep", separator == '\t' ? "tab" : std::string(1, separator)));
  add(table.encoding.has_value(), option("encoding", table.encoding.value_or("")));
  add(table.skip_lines.has_value(), option("skip", std::to_string(table.skip_lines.value_or(0))));
  add(table.skip_after_header > 0,
      option("skip-after-header", std::to_string(table.skip_after_header)));
  add(table.skip_last > 0, option("skip-last", std::to_string(table.skip_last)));
  add(table.keep_empty_rows.has_value(),
      option("empty-rows", table.keep_empty_rows == true ? "keep" : "skip"));
  add(table.row_names.has_value(), option("row-names", table.row_names == true ? "yes" : "no"));
  add(table.quote != Quoting::kDoubled,
      option("quote", table.quote == Quoting::kNone ? "none" : "backslash"));
  add(table.allow_rows_in_cells, option("allow-rows-in-cells"));
  for (const auto& [position, name] : table.rename) {
    add(true, option("rename", fmt::format("{}={}", position, name)));
  }
  // What is merged is part of the mechanism's coding.
  add(table.spellings == Lookalikes::kKeep, option("spellings", "keep"));
  add(table.numbers == Lookalikes::kKeep, option("numbers", "keep"));
  add(table.exact_text, option("exact-text"));
  add(table.decimal_mark.has_value(),
      option("weight-decimal", table.decimal_mark == ',' ? "comma" : "point"));
  return options;
}

std::vector<MessagePart> coding_options_for(const CodingRules& rules) {
  std::vector<MessagePart> options;
  options.reserve(rules.bins.size());
  for (const auto& [column, bins] : rules.bins) {
    options.push_back(bins.width ? option("bin-width", column + '=' + *bins.width)
                      : bins.quantiles
                          ? option("quantiles", fmt::format("{}={}", column, *bins.quantiles))
                          : option("bins", column + '=' + list_value(bins.edges)));
  }
  if (rules.missing) {
    options.push_back(
        option("missing", list_value(rules.missing->empty() ? Cells{""} : *rules.missing)));
  }
  for (const auto& [column, markers] : rules.missing_in) {
    options.push_back(option("missing", column + '=' + list_value(markers)));
  }
  for (const auto& [column, rows] : rules.pool_below) {
    options.push_back(option("pool-below", fmt::format("{}={}", column, rows)));
  }
  if (rules.decimal_mark) {
    options.push_back(option("decimal-mark", rules.decimal_mark == ',' ? "comma" : "point"));
  }
  if (rules.date_order) {
    options.push_back(option("date-order", *rules.date_order));
  }
  return options;
}

std::string list_value(const Cells& items) {
  Cells written;
  for (const std::string& item : items) {
    const bool is_plain = !item.empty() && item.find_first_of(",\"=\r\n") == std::string::npos &&
                          without_padding(item) == item;
    written.push_back(is_plain ? item : in_double_quotes(item));
  }
  return fmt::format("{}", fmt::join(written, ","));
}

std::vector<std::string> words_of(const std::vector<MessagePart>& options) {
  std::vector<std::string> words;
  for (const MessagePart& setting : options) {
    const std::string flag = as_typed(option(setting.text));
    // As a word of its own, a value that begins with a dash would be taken for a flag.
    if (setting.value.starts_with('-')) {
      words.push_back(flag + '=' + setting.value);
    } else {
      words.push_back(flag);
      if (!setting.value.empty()) {
        words.push_back(setting.value);
      }
    }
  }
  return words;
}

std::string path_word(const std::filesystem::path& path) {
  return (path.native().starts_with('-') ? "." / path : path).native();
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) {
    line.append(line.empty() ? "" : " ").append(shell_word(word));
  }
  return line;
}

}  // namespace leakbound::reporting
