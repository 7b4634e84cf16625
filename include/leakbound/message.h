#pragma once

#include <compare>
#include <string>
#include <utility>
#include <vector>

// Errors, warnings and notes as data. These types are the library's own, and may change.

namespace leakbound::detail {

/// One piece of a message.
struct MessagePart {
  enum class Kind {
    kWords,    ///< Text that is shown as it stands.
    kOption,   ///< An option, which each front end spells in its own way.
    kCommand,  ///< A command, which each front end spells in its own way too.
  };

  Kind kind = Kind::kWords;
  /// The words, or the name of the option or the command, such as "skip-last".
  std::string text{};
  /// For an option: the value to give it, if the message suggests one. A value in capitals, such
  /// as "N", stands for one that the user must choose.
  std::string value{};
  /// For an option that is set column by column: the column that `value` is for.
  std::string column{};

  auto operator<=>(const MessagePart& other) const = default;
};

/// A sentence for the user, or a part of one.
struct Message {
  Message() = default;
  Message(std::string words) : parts{{.text = std::move(words)}} {}
  Message(const char* words) : Message(std::string(words)) {}
  Message(MessagePart part) : parts{std::move(part)} {}

  /// Says what kind of message this is, such as "small-values", so that no program has to read its
  /// words. Every warning and note has one, and so has every error that names an option.
  std::string code;
  std::vector<MessagePart> parts;

  auto operator<=>(const Message& other) const = default;
};

/// What a result has to say. Its `notes` and `warnings` are these as a command line spells them.
struct Remarks {
  std::vector<Message> notes{};
  std::vector<Message> warnings{};
};

}  // namespace leakbound::detail
