#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/error.h"

namespace leakbound::fuzz {

/// Changes a few bytes of a text at random.
using MutateBytes = std::function<std::string(std::string)>;

/// A parser, and what must be true of it whatever it is given.
struct Target {
  std::string_view name;
  /// Throws when something that must be true is not. Returns whether the parser took the input.
  bool (*check)(std::string_view input);
  /// The inputs to start from, of which the parser takes each.
  std::vector<std::string> seeds;
  /// Pieces of syntax that changes of single bytes would seldom make.
  std::vector<std::string_view> words{};
  /// Optional. Changes an input in a way that keeps its structure.
  std::string (*mutate)(const std::string& input, unsigned seed, const MutateBytes&) = nullptr;
};

const std::vector<Target>& targets();

Target scanner_target();
Target reader_target();
Target threads_target();
Target writer_target();
Target mechanism_target();
Target codebook_target();
Target key_target();
Target matrix_target();
Target costs_target();
Target numbers_target();
Target dates_target();
Target coding_target();
Target text_target();

/// Throws std::logic_error, which no parser catches.
void require(bool holds, std::string_view rule);
void require_equal(std::string_view found, std::string_view expected, std::string_view rule);
/// A refusal must say something, and be safe to show on a terminal.
void check_message(const Error& error);

/// The result of `parse`, or nothing if it throws InputError.
template <class Parse>
auto unless_refused(const Parse& parse) -> std::optional<decltype(parse())> {
  try {
    return parse();
  } catch (const InputError& error) {
    check_message(error);
    return std::nullopt;
  }
}

/// Takes settings from the front of an input, one byte each. The digit 0 is the first choice.
class Choices {
 public:
  explicit Choices(std::string_view input) : rest_(input) {}

  std::size_t below(std::size_t bound);
  bool flag() { return below(2) == 1; }
  template <class Value>
  Value one_of(std::initializer_list<Value> values) {
    return values.begin()[below(values.size())];
  }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

/// At least one part, which may be empty.
Cells split(std::string_view text, char between);
/// In double quotes, as CSV has it.
std::string csv_quoted(std::string_view cell);
/// A file with such a header is refused, as not being text.
bool has_zero_byte(const Columns& names);
/// Equal only for equal counts.
std::string listing(const Counts& counts);

/// A path in a folder that goes with the process.
std::filesystem::path scratch_path(std::string_view name);
std::filesystem::path scratch_file(std::string_view name, std::string_view bytes);
std::string contents(const std::filesystem::path& path);

}  // namespace leakbound::fuzz
