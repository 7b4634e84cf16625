#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/counts.h"

namespace leakbound::cli {

/// The flags that were given, as typed. Each reader throws an InputError that names the flag.
class Arguments {
 public:
  void add(const std::string& flag, std::vector<std::string> values);

  [[nodiscard]] bool has(const std::string& flag) const { return values_.contains(flag); }
  /// Every value of a repeatable flag.
  [[nodiscard]] std::vector<std::string> all(const std::string& flag) const;
  [[nodiscard]] std::optional<std::string> text(const std::string& flag) const;
  [[nodiscard]] std::string required(const std::string& flag) const;

  /// A finite number, 0 or more.
  [[nodiscard]] std::optional<double> number(const std::string& flag) const;
  [[nodiscard]] std::optional<std::size_t> whole(const std::string& flag) const;
  /// One of `choices`; the first when the flag is absent.
  [[nodiscard]] std::string choice(const std::string& flag,
                                   const std::vector<std::string>& choices) const;
  /// Empty when the flag is absent.
  [[nodiscard]] Columns columns(const std::string& flag) const;
  [[nodiscard]] Columns required_columns(const std::string& flag) const;

  void require(const std::string& flag) const;
  [[noreturn]] void refuse(const std::string& flag, std::string_view rule) const;
  /// Refuses a command line that has both flags.
  void exclude(const std::string& flag, const std::string& other) const;

 private:
  std::map<std::string, std::vector<std::string>> values_;
};

/// Nothing unless all of `text` is a finite number, 0 or more.
std::optional<double> parse_amount(std::string_view text);

/// Splits a flag's value as a row of CSV, so that an item in double quotes can hold a comma.
Cells split_list(const std::string& flag, const std::string& list);

}  // namespace leakbound::cli
