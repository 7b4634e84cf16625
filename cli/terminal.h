#pragma once

#include <string_view>

#include "app/host/console.h"
#include "leakbound/commands.h"

namespace leakbound::cli {

/// Writes to standard output. Throws Error when that fails.
void print(std::string_view text);

/// One line on standard error, after the program's name and made safe for a terminal.
void print_aside(std::string_view message);

/// The process's standard streams and signals. Ctrl-C stops a search, and otherwise the process.
class Terminal final : public app::Console {
 public:
  /// Installs the signal handlers.
  Terminal();

  void set_prints_json(bool prints_json) { prints_json_ = prints_json; }
  /// Prints the warnings, and then the object or the summary.
  void show(const Outcome& outcome, bool standard_output_is_taken) const;

  [[nodiscard]] bool prints_json() const override { return prints_json_; }
  void note(const Message& remark) override { print_aside(spell(remark)); }
  [[nodiscard]] std::unique_ptr<app::SearchWatcher> watch_search() override;
  void without_interruption(const std::function<void()>& action) override;

 private:
  bool prints_json_ = false;
};

}  // namespace leakbound::cli
