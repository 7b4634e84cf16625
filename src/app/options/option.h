#pragma once

#include <string>
#include <utility>
#include <vector>

#include "base/message.h"

namespace leakbound::app {

/// What an option takes. Each front end decides from this how the value is written.
struct Takes {
  enum class Kind {
    kNothing,
    kText,
    kWhole,
    kNumber,
    kNumbers,
    kColumn,
    kColumns,
    kByColumn,  ///< A setting for each of some columns.
    kTable,     ///< A table to read, which Python may hold in memory. So may it the next two.
    kMatrix,
    kMechanism,
    kPath,    ///< Any other file to read.
    kOutput,  ///< A file or a folder to write.
  };

  Kind kind = Kind::kNothing;
  /// What the help calls the value, such as "FILE".
  std::string placeholder{};
  /// The words that a text may be, if they are known in advance.
  std::vector<std::string> choices{};
  bool repeatable = false;
};

namespace takes {

inline Takes nothing() { return {}; }
inline Takes text(const char* placeholder) { return {Takes::Kind::kText, placeholder}; }
inline Takes one_of(const char* placeholder, std::vector<std::string> choices) {
  return {Takes::Kind::kText, placeholder, std::move(choices)};
}
inline Takes whole() { return {Takes::Kind::kWhole, "N"}; }
inline Takes number(const char* placeholder) { return {Takes::Kind::kNumber, placeholder}; }
inline Takes numbers(const char* placeholder) { return {Takes::Kind::kNumbers, placeholder}; }
inline Takes column() { return {Takes::Kind::kColumn, "COL"}; }
inline Takes columns() { return {Takes::Kind::kColumns, "COLS", {}, true}; }
inline Takes by_column(const char* form) { return {Takes::Kind::kByColumn, form, {}, true}; }
inline Takes table() { return {Takes::Kind::kTable, "FILE"}; }
inline Takes mechanism() { return {Takes::Kind::kMechanism, "FILE"}; }
inline Takes output() { return {Takes::Kind::kOutput, "FILE"}; }

}  // namespace takes

/// The one declaration of an option. The command line's flags and help, and Python's keywords,
/// their help and their types, are all made from it.
struct Option {
  /// Such as "skip-last". A name in capitals, such as "TABLE", is given by position.
  std::string name;
  Takes takes;
  Message help;
};

/// Options that the help lists under one heading.
struct OptionGroup {
  std::string title;
  std::vector<Option> options;
};

}  // namespace leakbound::app
