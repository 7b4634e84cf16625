#pragma once

#include <fmt/format.h>

#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "leakbound/message.h"

// Builds messages, and turns them into text. A message names an option with option() and never by
// its flag, because a Python user types a keyword and not a flag.

namespace leakbound {

using detail::Message;
using detail::MessagePart;
using detail::Remarks;

/// Names an option, such as "skip-last", and perhaps a value to give it.
MessagePart option(std::string name, std::string value = {});
/// Names an option that is set column by column, with its value for one column.
MessagePart option_for_column(std::string name, std::string column, std::string value);
/// Names a command, such as "key".
MessagePart command(std::string name);

/// Wording with a "{}" for each argument. Having too few or too many fails to compile.
template <std::size_t Arguments>
struct Wording {
  consteval Wording(const char* words) : text(words) {
    std::size_t places = 0;
    for (auto at = text.find("{}"); at != std::string_view::npos; at = text.find("{}", at + 2)) {
      ++places;
    }
    if (places != Arguments) {
      throw std::invalid_argument("the wording needs one {} for each argument");
    }
  }

  std::string_view text;
};

/// Puts each argument in the place of a "{}". The result has the first code among the arguments,
/// so that an error keeps its code when words are put around it.
Message fill_in(std::string_view wording, std::initializer_list<Message> arguments);

template <typename Argument>
Message as_message(const Argument& argument) {
  if constexpr (std::convertible_to<Argument, Message>) {
    return argument;
  } else {
    return fmt::format("{}", argument);
  }
}

/// As fmt::format(), but an argument may be an option, a command or another message.
template <typename... Arguments>
Message compose(Wording<sizeof...(Arguments)> wording, const Arguments&... arguments) {
  return fill_in(wording.text, {as_message(arguments)...});
}

Message with_code(std::string code, Message message);

/// A whole error, warning or note, with its code.
template <typename... Arguments>
Message message(std::string code, Wording<sizeof...(Arguments)> wording,
                const Arguments&... arguments) {
  return with_code(std::move(code), compose(wording, arguments...));
}

/// How one front end writes an option or a command.
using Spelling = std::function<std::string(const MessagePart&)>;

/// The spelling of the command line. The library's own sentences, such as an error's what(), have
/// been spelled so since its first release.
std::string as_typed(const MessagePart& part);

std::string spell(const Message& message, const Spelling& spelling = as_typed);
std::vector<std::string> spell_each(const std::vector<Message>& messages,
                                    const Spelling& spelling = as_typed);

/// Sets the public `notes` and `warnings` of a finished result from its remarks.
template <typename Result>
void spell_remarks(Result& result) {
  result.notes = spell_each(result.remarks.notes);
  result.warnings = spell_each(result.remarks.warnings);
}

void append(std::vector<Message>& messages, const std::vector<Message>& more);

}  // namespace leakbound
