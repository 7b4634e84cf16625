#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/message.h"
#include "leakbound/counts.h"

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
    kPath,        ///< Any other file to read.
    kOutput,      ///< A file or a folder to write.
    kColumnSets,  ///< Several lists of columns, which stay apart.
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

/// One value of an option, as the user wrote it.
struct Argument {
  std::string text;
  /// For a setting by column, when the front end has the column apart from the value, as Python
  /// does. The value is then all of `text`, which needs no splitting.
  std::optional<std::string> column{};
  bool is_split = false;
};

/// Throws the InputError for a value that an option cannot take.
[[noreturn]] void refuse_value(const std::string& name, const std::string& text,
                               const Message& rule);

/// Nothing unless all of `text` is a finite number, 0 or more.
std::optional<double> parse_amount(std::string_view text);
/// Nothing unless all of `text` is a whole number, 0 or more.
std::optional<std::size_t> parse_whole(std::string_view text);

/// Splits the value of the option `name` as a row of CSV, so that an item in double quotes can hold
/// a comma.
Cells split_list(const std::string& name, const std::string& list);

/// The columns in all the lists. None may be named twice.
Columns read_columns(const std::string& name, const std::vector<Argument>& lists);

/// All that the user gave for one option. Each reader throws an InputError that names the option.
class Given {
 public:
  Given(const Option& declared, const std::vector<Argument>& values)
      : declared_(&declared), values_(&values) {}

  [[nodiscard]] const std::string& name() const { return declared_->name; }
  [[nodiscard]] const std::vector<Argument>& values() const { return *values_; }
  [[nodiscard]] const std::string& text() const { return values_->front().text; }
  /// A finite number, 0 or more.
  [[nodiscard]] double number() const;
  [[nodiscard]] std::size_t whole() const;
  /// One of the declared choices.
  [[nodiscard]] const std::string& choice() const;
  /// The items of a list with commas between them.
  [[nodiscard]] Cells list() const { return split_list(name(), text()); }
  [[noreturn]] void refuse(const Message& rule) const { refuse_value(name(), text(), rule); }

  /// Each of these reads the value as the type of `field` requires.
  static void store_in(bool& field) { field = true; }
  void store_in(double& field) const { field = number(); }
  void store_in(std::size_t& field) const { field = whole(); }
  void store_in(std::string& field) const { field = text(); }
  void store_in(std::filesystem::path& field) const { field = text(); }
  void store_in(std::vector<std::filesystem::path>& field) const;
  void store_in(Columns& field) const { field = read_columns(name(), values()); }
  template <typename Value>
  void store_in(std::optional<Value>& field) const {
    store_in(field.emplace());
  }

 private:
  const Option* declared_;
  const std::vector<Argument>* values_;
};

/// The options that a front end was given for one command, by name and as text.
class Arguments {
 public:
  void add(const std::string& name, Argument value) { values_[name].push_back(std::move(value)); }

  [[nodiscard]] const std::map<std::string, std::vector<Argument>>& all() const { return values_; }
  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  /// Empty when the option is absent.
  [[nodiscard]] Columns columns(const std::string& name) const;

  /// Each of these throws an InputError unless the options are given as it says.
  void require(const std::string& name) const;
  void forbid_both(const std::string& name, const std::string& other) const;
  void forbid_beside(const OptionGroup& group, const std::string& other) const;
  /// None of `names` may be given, because `lacking` is not so.
  void forbid_without(const std::vector<std::string>& names, const Message& lacking) const;

 private:
  std::map<std::string, std::vector<Argument>> values_;
};

std::vector<std::string> names_in(const OptionGroup& group);

/// Options, each with the way that its value goes into a `Target`, such as a Table or a request.
template <typename Target>
struct Options {
  struct Row {
    Option option;
    /// Null for an option whose value is read together with others.
    void (*store)(const Given& given, Target& target) = nullptr;
  };

  std::string title;
  std::vector<Row> rows;

  [[nodiscard]] OptionGroup group() const {
    OptionGroup declared{title, {}};
    for (const Row& row : rows) {
      declared.options.push_back(row.option);
    }
    return declared;
  }

  /// Stores those that were given, in the order of the rows.
  void read(const Arguments& arguments, Target& target) const {
    for (const Row& row : rows) {
      if (row.store != nullptr && arguments.has(row.option.name)) {
        row.store(Given(row.option, arguments.all().at(row.option.name)), target);
      }
    }
  }
};

/// For a row of Options: stores the value in a member, or in a member of a member.
template <auto... Members, typename Target>
void into(const Given& given, Target& target) {
  given.store_in((target.*....*Members));
}

}  // namespace leakbound::app
