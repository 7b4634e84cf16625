// The only file that includes CLI11, which is slow to compile. It splits the command line into
// flags and writes the help; what a value means is decided in app/options.

#include "parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/text.h"
#include "leakbound/error.h"
#include "leakbound/version.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kHelpColumn = 28;

using app::Command;

/// An option as the command line spells it.
struct Flag {
  app::Option option;
  /// The heading that the help lists it under.
  std::string group;
  /// "--epsilon", or "TABLE" for a positional argument.
  std::string name = as_typed(leakbound::option(option.name));
  std::string short_name = option.name == "output" ? "-o" : "";

  [[nodiscard]] bool is_switch() const { return option.takes.kind == app::Takes::Kind::kNothing; }
  /// Whether "--flag a b" stands for "--flag a --flag b".
  [[nodiscard]] bool takes_several() const { return option.takes.placeholder.ends_with("..."); }
};

std::vector<Flag> flags_of(const Command& command) {
  std::vector<Flag> flags;
  for (const app::OptionGroup& group : command.groups) {
    for (const app::Option& each : group.options) {
      flags.push_back({each, group.title});
    }
    // Only the command line has a choice between the summary and the fields of a result.
    if (&group == &command.groups.front()) {
      flags.push_back({{"json", {}, "Print one JSON object in place of the summary"}, group.title});
    }
  }
  return flags;
}

void declare_flag(CLI::App& parser, const Flag& flag) {
  const std::string names = flag.short_name.empty() ? flag.name : flag.short_name + ',' + flag.name;
  if (!flag.name.starts_with('-')) {
    parser.add_option(names)->description(spell(flag.option.help));
    return;
  }
  CLI::Option* option = flag.is_switch()
                            ? parser.add_flag(names)->disable_flag_override()
                            : parser.add_option(names)->option_text(flag.option.takes.placeholder);
  option->description(spell(flag.option.help))->group(flag.group)->take_all();
}

void declare_command(CLI::App& parser, const Command& command) {
  CLI::App& subcommand = *parser.add_subcommand(command.name, command.purpose)->group("Commands");
  for (const Flag& flag : flags_of(command)) {
    declare_flag(subcommand, flag);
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
      const bool value_follows = find_flag(word, flags) != nullptr && !last->is_switch();
      i += value_follows ? 1 : 0;
      // It stands in for the table.
      has_positional = has_positional || (last != nullptr && last->name == "--matrix");
    } else if (last != nullptr && last->takes_several()) {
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

app::Arguments collect(const CLI::App& parser, const Command& command) {
  const std::vector<Flag> flags = flags_of(command);
  app::Arguments arguments;
  for (const Flag& flag : flags) {
    const std::vector<std::string>& values = parser.get_option(flag.name)->results();
    if (values.size() > 1 && !flag.option.takes.repeatable) {
      throw InputError(flag.name + " is given more than once");
    }
    for (const std::string& value : values) {
      // CLI11 takes the next word whatever it is, which is what lets "--epsilon -1" through.
      if (find_flag(value, flags) != nullptr) {
        throw InputError(flag.name + " needs a value, but is followed by " + value);
      }
      arguments.add(flag.option.name, {value});
    }
  }

  for (const std::string& word : parser.remaining()) {
    if (!word.starts_with('-')) {
      throw InputError("the argument " + in_quotes(word) +
                       " is one too many; write a list with commas and no spaces");
    }
    if (word != "--") {
      const std::string name = word.substr(0, word.find('='));
      if (command.name == "report" &&
          (name == "--secret" || name == "--useful" || name == "--epsilon")) {
        throw InputError("report takes a saved --mechanism, and no " + name + ". " +
                         spell(app::how_to_design_and_report()));
      }
      refuse_word(command.name + " option", name, nearest_flag(name, flags));
    }
  }
  return arguments;
}

Invocation find_invocation(const CLI::App& parser, const std::vector<Command>& commands) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (parser.got_subcommand(command.name) && parser.remaining().empty()) {
      return {&command, collect(*parser.get_subcommand(command.name), command)};
    }
    names.push_back(command.name);
  }
  if (parser.remaining().empty()) {
    throw InputError("a command is required; --help lists them");
  }
  const std::string word = parser.remaining().front();
  if (word == "studio") {
    // The command that pip installs starts the studio before it comes here.
    throw InputError("studio comes with the command that pip installs; see docs/install.md");
  }
  refuse_word("command", word, nearest_name(word, names));
}

}  // namespace

std::variant<Invocation, std::string> parse_command_line(std::span<const char* const> words) {
  const std::vector<Command>& commands = app::commands();
  CLI::App parser(
      "Releases columns of a table under a certified bound on what they reveal about others.",
      "leakbound");
  parser.allow_extras()->require_subcommand(0, 1);
  parser.set_help_flag("-h,--help", "Print this help");
  parser.set_version_flag("--version", "leakbound " + std::string(version()), "Print the version");
  parser.get_formatter()->column_width(kHelpColumn);
  parser.get_formatter()->label("SUBCOMMAND", "COMMAND");
  parser.footer(
      "The command that pip installs also has studio, which opens a page in the browser.\n"
      "Each command has a --help of its own. Example:\n  " +
      commands.front().examples.front());

  std::vector<std::string> spelled(words.begin(), words.end());
  for (const Command& command : commands) {
    declare_command(parser, command);
    if (spelled.size() > 1 && spelled[1] == command.name) {
      repeat_flags(spelled, flags_of(command));
    }
  }
  try {
    // CLI11 takes the words in reverse, without the program's name.
    parser.parse(std::vector(spelled.rbegin(), spelled.rend() - (spelled.empty() ? 0 : 1)));
  } catch (const CLI::CallForHelp&) {
    return parser.help();
  } catch (const CLI::CallForVersion& request) {
    return std::string(request.what()) + '\n';
  } catch (const CLI::ParseError& error) {
    throw InputError(printable(error.what()));
  }
  return find_invocation(parser, commands);
}

}  // namespace leakbound::cli
