#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "console.h"
#include "leakbound/release.h"
#include "table/interruption.h"
#include "table/text_table.h"

namespace leakbound::cli {

/// An output that is written in full. It appears when this is called, and otherwise never.
using Pending = std::function<void()>;

struct PendingRelease {
  Release result;
  Pending output;
};

/// Everything that one run of a command takes from its surroundings or leaves in them. Inputs and
/// outputs go by the names that the flags give. This class takes each name for a path to a text
/// file; the Python package's also knows other formats, and objects in memory.
class Host {
 public:
  explicit Host(Console& console) : console_(console) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  [[nodiscard]] Console& console() const { return console_; }
  void note(const std::string& sentence) const { console_.note(sentence); }
  /// Throws when the console has cancelled the command.
  void require_wanted() const;

  /// Called once, before the command runs.
  virtual void begin(const Arguments& /*arguments*/) {}

  /// False for the name of an object in memory.
  [[nodiscard]] virtual bool is_file(const std::string& /*name*/) const { return true; }

  /// Makes `table` ready to be read from what its path names.
  [[nodiscard]] Table open_table(Table table, const std::optional<std::string>& sheet = {});
  /// For a table of settings, such as costs, of which the result says nothing.
  [[nodiscard]] Table open_side_table(Table table);
  /// Shared by the tables of this run, so that standard input is read once and each is reported.
  [[nodiscard]] const TableCache& cache() const { return cache_; }
  [[nodiscard]] virtual Counts read_matrix(const std::string& name, const Columns& secret,
                                           const Columns& useful);
  /// The mechanism of that name, if it is in memory and so needs no certifying.
  [[nodiscard]] virtual const Mechanism* held_mechanism(const std::string& /*name*/) const {
    return nullptr;
  }
  [[nodiscard]] MechanismFile read_mechanism(const std::string& name) const;

  /// Refuses, before any work is done, an output that cannot be created.
  virtual void check_output(const std::string& name, const Columns& partition_by);
  [[nodiscard]] virtual Pending stage_mechanism(const std::string& name,
                                                const Mechanism& mechanism);
  [[nodiscard]] Pending stage_table(const std::string& name, const TextTable& table,
                                    Readers readers = Readers::kUsual) {
    return stage_rows(name, table, readers);
  }
  [[nodiscard]] Pending stage_document(const std::string& name, const std::string& text,
                                       Readers readers = Readers::kUsual) {
    return stage_text(name, text, readers);
  }
  [[nodiscard]] virtual PendingRelease stage_release(const std::string& name, const Table& table,
                                                     const Mechanism& mechanism,
                                                     const ReleaseOptions& options);
  /// Makes the outputs appear in this order, with no interruption between them.
  void commit(const std::vector<Pending>& outputs) const;

 protected:
  /// Gives `table` its source, when its path does not name a CSV file.
  virtual void connect(Table& table, const std::optional<std::string>& sheet);
  [[nodiscard]] virtual Pending stage_rows(const std::string& name, const TextTable& table,
                                           Readers readers);
  [[nodiscard]] virtual Pending stage_text(const std::string& name, const std::string& text,
                                           Readers readers);

 private:
  Console& console_;
  TableCache cache_;
};

}  // namespace leakbound::cli
