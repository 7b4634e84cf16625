// The only file that includes CLI11, which is slow to compile. It splits the command line into
// flags and writes the help; what a value means is decided in arguments.cpp.

#include "parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "leakbound/error.h"
#include "leakbound/version.h"
#include "model/columns.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kHelpColumn = 28;

void declare_flag(CLI::App& app, const std::string& group, const Flag& flag) {
  const std::string names = flag.short_name.empty() ? flag.name : flag.short_name + ',' + flag.name;
  if (!flag.name.starts_with('-')) {
    app.add_option(names)->description(flag.help);
    return;
  }
  CLI::Option* option = flag.value.empty() ? app.add_flag(names)->disable_flag_override()
                                           : app.add_option(names)->option_text(flag.value);
  option->description(flag.help)->group(group)->take_all();
}

/// Whether `word` could name `flag` or ask for its help. One dash can begin several short flags.
bool may_concern(const std::string& word, const Flag& flag) {
  if (word.starts_with("--")) {
    return word.starts_with(flag.name) || word.starts_with("--help");
  }
  return word.starts_with('-') && (!flag.short_name.empty() || word.find('h') != std::string::npos);
}

/// Declares only the flags that `words` may concern. CLI11 compares each with all before it, which
/// for every flag of every command takes a millisecond.
void declare_command(CLI::App& app, const Command& command, const std::vector<std::string>& words) {
  CLI::App& subcommand = *app.add_subcommand(command.name, command.purpose)->group("Commands");
  if (std::ranges::find(words, command.name) == words.end()) {
    return;
  }
  for (const FlagGroup& group : command.groups) {
    for (const Flag& flag : group.flags) {
      if (!flag.name.starts_with('-') ||
          std::ranges::any_of(words, [&](const auto& word) { return may_concern(word, flag); })) {
        declare_flag(subcommand, group.title, flag);
      }
    }
  }
  std::string footer = "Example:";
  for (const std::string& example : command.examples) {
    footer += "\n  " + example;
  }
  subcommand.footer(footer);
}

[[noreturn]] void refuse_word(const std::string& kind, const std::string& word,
                              const std::optional<std::string>& nearest) {
  throw InputError("there is no " + kind + ' ' + in_quotes(word) + "; " +
                   (nearest ? "did you mean " + *nearest + '?' : "--help lists them"));
}

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags;
  for (const FlagGroup& group : command.groups) {
    flags.insert(flags.end(), group.flags.begin(), group.flags.end());
  }
  return flags;
}

/// Compares without the dashes, which would make any two short flags look alike.
std::optional<std::string> nearest_flag(const std::string& word, const std::vector<Flag>& flags) {
  std::vector<std::string> names;
  for (const Flag& flag : flags) {
    if (flag.name.starts_with("--")) {
      names.push_back(flag.name.substr(2));
    }
  }
  const std::string name = word.substr(word.starts_with("--") ? 2 : 1);
  // "--methods" is one letter from "--method", but means the other.
  const auto nearest = std::ranges::find(names, "show-" + name) != names.end()
                           ? "show-" + name
                           : nearest_name(name, names);
  return nearest ? std::optional("--" + *nearest) : std::nullopt;
}

const Flag* find_flag(const std::string& word, const std::vector<Flag>& flags) {
  const auto found = std::ranges::find_if(
      flags, [&](const Flag& flag) { return word == flag.name || word == flag.short_name; });
  return word.starts_with('-') && found != flags.end() ? &*found : nullptr;
}

/// Writes "--flag a b" out as "--flag a --flag b". When nothing else can be the positional
/// argument, the last such word is.
void repeat_flags(std::vector<std::string>& words, const std::vector<Flag>& flags) {
  std::vector<std::pair<std::size_t, const Flag*>> further_values;
  bool has_positional = false;
  const Flag* last = nullptr;
  for (std::size_t i = 2; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word.size() > 1 && word.starts_with('-')) {
      last = find_flag(word.substr(0, word.find('=')), flags);
      const bool value_follows = find_flag(word, flags) != nullptr && !last->value.empty();
      i += value_follows ? 1 : 0;
      // It stands in for the table.
      has_positional = has_positional || (last != nullptr && last->name == "--matrix");
    } else if (last != nullptr && last->takes_several) {
      further_values.emplace_back(i, last);
    } else {
      has_positional = true;
    }
  }
  if (!has_positional && !further_values.empty()) {
    further_values.pop_back();
  }
  for (; !further_values.empty(); further_values.pop_back()) {
    const auto [position, flag] = further_values.back();
    words.insert(words.begin() + static_cast<std::ptrdiff_t>(position), flag->name);
  }
}

Arguments collect(const CLI::App& app, const Command& command) {
  const std::vector<Flag> flags = flags_of(command);
  Arguments arguments;
  for (const Flag& flag : flags) {
    const CLI::Option* option = app.get_option_no_throw(flag.name);
    if (option == nullptr) {
      continue;
    }
    const std::vector<std::string>& values = option->results();
    if (values.size() > 1 && !flag.repeatable) {
      throw InputError(flag.name + " is given more than once");
    }
    for (const std::string& value : values) {
      // CLI11 takes the next word whatever it is, which is what lets "--epsilon -1" through.
      if (find_flag(value, flags) != nullptr) {
        throw InputError(flag.name + " needs a value, but is followed by " + value);
      }
    }
    if (!values.empty()) {
      arguments.add(flag.name, values);
    }
  }

  for (const std::string& word : app.remaining()) {
    if (!word.starts_with('-')) {
      throw InputError("the argument " + in_quotes(word) +
                       " is one too many; write a list with commas and no spaces");
    }
    if (word != "--") {
      const std::string name = word.substr(0, word.find('='));
      if (command.name == "report" &&
          (name == "--secret" || name == "--useful" || name == "--epsilon")) {
        throw InputError("report takes a saved --mechanism, and no " + name +
                         ". To design one and report on it, type: leakbound design TABLE --secret "
                         "COLS --useful COLS --epsilon E -o mechanism.json --report report.html");
      }
      refuse_word(command.name + " option", name, nearest_flag(name, flags));
    }
  }
  return arguments;
}

Invocation find_invocation(const CLI::App& app, const std::vector<Command>& commands) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (app.got_subcommand(command.name) && app.remaining().empty()) {
      return {&command, collect(*app.get_subcommand(command.name), command)};
    }
    names.push_back(command.name);
  }
  if (app.remaining().empty()) {
    throw InputError("a command is required; --help lists them");
  }
  const std::string word = app.remaining().front();
  refuse_word("command", word, nearest_name(word, names));
}

}  // namespace

std::variant<Invocation, std::string> parse_command_line(const std::vector<Command>& commands,
                                                         std::span<const char* const> words) {
  CLI::App app(
      "Releases columns of a table under a certified bound on what they reveal about others.",
      "leakbound");
  app.allow_extras()->require_subcommand(0, 1);
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "leakbound " + std::string(version()), "Print the version");
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.footer("Each command has a --help of its own. Example:\n  " +
             commands.front().examples.front());

  std::vector<std::string> spelled(words.begin(), words.end());
  for (const Command& command : commands) {
    declare_command(app, command, spelled);
    if (spelled.size() > 1 && spelled[1] == command.name) {
      repeat_flags(spelled, flags_of(command));
    }
  }
  try {
    // CLI11 takes the words in reverse, without the program's name.
    app.parse(std::vector(spelled.rbegin(), spelled.rend() - (spelled.empty() ? 0 : 1)));
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::CallForVersion& request) {
    return std::string(request.what()) + '\n';
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()));
  }
  return find_invocation(app, commands);
}

}  // namespace leakbound::cli
