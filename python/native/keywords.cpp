#include "keywords.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <map>

#include "app/commands/command.h"
#include "app/options/arguments.h"
#include "base/cell_text.h"
#include "base/json_text.h"
#include "base/text.h"
#include "bindings.h"
#include "texts.h"

namespace leakbound::python {
namespace {

bool is_switch(const std::string& name) {
  return std::ranges::any_of(app::commands(), [&](const app::Command& command) {
    return std::ranges::any_of(app::options_of(command), [&](const app::Option& each) {
      return each.name == name && each.takes.kind == app::Takes::Kind::kNothing;
    });
  });
}

std::string python_string(const std::string& text) {
  return json_string(is_utf8(text) ? text : printable(text));
}

/// A value in capitals stands for one that the user must choose.
std::string python_literal(const std::string& value) {
  if (value.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ,") == std::string::npos) {
    return "...";
  }
  return app::parse_amount(value) ? value : python_string(value);
}

std::string as_keyword(const MessagePart& part) {
  std::string keyword = ascii_lower_case(part.text);
  std::ranges::replace(keyword, '-', '_');
  if (!part.column.empty()) {
    // Only `rename` goes by the position of a column.
    const std::string key = keyword == "rename" ? part.column : python_string(part.column);
    // Python would take the text "18,40" for a single edge.
    const bool is_list = keyword == "bins" && part.value.find(',') != std::string::npos;
    return fmt::format("{}={{{}: {}}}", keyword, key,
                       is_list ? '[' + part.value + ']' : python_literal(part.value));
  }
  if (!part.value.empty()) {
    return keyword + '=' + python_literal(part.value);
  }
  return is_switch(part.text) ? keyword + "=True" : keyword;
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    set_python_error(error, as_keywords());
  }
}

const char* class_of(const Error& error) {
  if (dynamic_cast<const BoundError*>(&error) != nullptr) {
    return "BoundError";
  }
  if (dynamic_cast<const MissingFileError*>(&error) != nullptr) {
    return "MissingFileError";
  }
  return dynamic_cast<const InputError*>(&error) != nullptr ? "InputError" : "Error";
}

}  // namespace

Spelling as_keywords(const std::string& function) {
  // These flags of the command line have no keyword, but something else serves their purpose. Only
  // `estimate` names "o" to a Python user, as the way to get its whole table.
  const std::map<std::string, std::string> instead = {
      {"help", function.empty() ? "help(leakbound)" : "help(leakbound." + function + ')'},
      {"json", "to_dict()"},
      {"o", "table"}};
  return [instead](const MessagePart& part) {
    const std::string text = part.kind == MessagePart::Kind::kCommand ? "leakbound." + part.text
                             : instead.contains(part.text)            ? instead.at(part.text)
                                                                      : as_keyword(part);
    return '`' + text + '`';
  };
}

void set_python_error(const Error& error, const Spelling& spelling) {
  const nb::object kind = nb::module_::import_("leakbound._base._errors").attr(class_of(error));
  PyErr_SetObject(kind.ptr(), kind(to_python(spell(error.message(), spelling))).ptr());
}

void bind_errors(nb::module_& /*module*/) { nb::register_exception_translator(translate); }

}  // namespace leakbound::python
