#pragma once

#include <functional>
#include <memory>

#include "base/message.h"
#include "leakbound/design.h"

namespace leakbound::app {

/// Follows one search for as long as it exists. Both functions are called from any thread.
class SearchWatcher {
 public:
  SearchWatcher() = default;
  SearchWatcher(const SearchWatcher&) = delete;
  SearchWatcher& operator=(const SearchWatcher&) = delete;
  virtual ~SearchWatcher() = default;

  virtual void update(const Progress& progress) = 0;
  [[nodiscard]] virtual bool should_stop() const = 0;
};

/// Whoever runs a command: a person at a terminal, or a calling program. This class itself is for a
/// program that wants to hear nothing until the command is done.
class Console {
 public:
  Console() = default;
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  virtual ~Console() = default;

  /// How this user writes an option or a command.
  [[nodiscard]] virtual Spelling spelling() const { return as_typed; }
  /// Whether the result will be printed as JSON, which leaves standard output no room for a file.
  [[nodiscard]] virtual bool prints_json() const { return false; }

  /// A remark on how the input was read.
  virtual void note(const Message& /*remark*/) {}

  /// Null leaves a search to the callbacks of its own options.
  [[nodiscard]] virtual std::unique_ptr<SearchWatcher> watch_search() { return nullptr; }
  /// Takes the mechanism that was found or loaded, which outlives a command that is cancelled.
  virtual void keep_best(const Mechanism& /*mechanism*/) {}
  /// Whether the command should end now, and write nothing. Asked from any thread.
  [[nodiscard]] virtual bool is_cancelled() const { return false; }
  /// Runs `action` to its end, whatever the user presses.
  virtual void without_interruption(const std::function<void()>& action) { action(); }
};

}  // namespace leakbound::app
