#include "base/message.h"

#include <algorithm>
#include <cctype>
#include <memory>

#include "base/text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

/// Joins neighbouring words, so that two messages which read alike are equal.
void append_part(Message& whole, const MessagePart& part) {
  constexpr auto kWords = MessagePart::Kind::kWords;
  if (part.kind == kWords && !whole.parts.empty() && whole.parts.back().kind == kWords) {
    whole.parts.back().text += part.text;
  } else {
    whole.parts.push_back(part);
  }
}

/// COL=VALUE, in quotes if a shell would need them.
std::string column_setting(const MessagePart& part) {
  const bool is_plain = std::ranges::all_of(part.column, [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-' || c == '.';
  });
  const std::string setting = part.column + '=' + part.value;
  return is_plain ? setting : in_quotes(setting);
}

}  // namespace

MessagePart option(std::string name, std::string value) {
  return {MessagePart::Kind::kOption, std::move(name), std::move(value)};
}

MessagePart option_for_column(std::string name, std::string column, std::string value) {
  return {MessagePart::Kind::kOption, std::move(name), std::move(value), std::move(column)};
}

MessagePart command(std::string name) { return {MessagePart::Kind::kCommand, std::move(name)}; }

Message fill_in(std::string_view wording, std::initializer_list<Message> arguments) {
  Message whole;
  for (const Message& argument : arguments) {
    const std::size_t place = wording.find("{}");
    append_part(whole, {.text = std::string(wording.substr(0, place))});
    wording.remove_prefix(place + 2);
    for (const MessagePart& part : argument.parts) {
      append_part(whole, part);
    }
    if (whole.code.empty()) {
      whole.code = argument.code;
    }
  }
  append_part(whole, {.text = std::string(wording)});
  return whole;
}

Message with_code(std::string code, Message message) {
  message.code = std::move(code);
  return message;
}

std::string as_typed(const MessagePart& part) {
  if (part.kind == MessagePart::Kind::kCommand) {
    return "leakbound " + part.text;
  }
  // A name in capitals is that of a positional argument, which has no dashes.
  const bool is_positional = std::isupper(static_cast<unsigned char>(part.text.front())) != 0;
  const char* const dashes = is_positional ? "" : part.text.size() == 1 ? "-" : "--";
  const std::string value = part.column.empty() ? part.value : column_setting(part);
  return dashes + part.text + (value.empty() ? "" : ' ' + value);
}

std::string spell(const Message& message, const Spelling& spelling) {
  std::string text;
  for (const MessagePart& part : message.parts) {
    text += part.kind == MessagePart::Kind::kWords ? part.text : spelling(part);
  }
  return text;
}

std::vector<std::string> spell_each(const std::vector<Message>& messages,
                                    const Spelling& spelling) {
  std::vector<std::string> texts;
  texts.reserve(messages.size());
  for (const Message& each : messages) {
    texts.push_back(spell(each, spelling));
  }
  return texts;
}

void append(std::vector<Message>& messages, const std::vector<Message>& more) {
  messages.insert(messages.end(), more.begin(), more.end());
}

Error::Error(const Message& message)
    : std::runtime_error(spell(message)), message_(std::make_shared<const Message>(message)) {}

Message Error::message() const { return message_ ? *message_ : Message(what()); }

}  // namespace leakbound
