#pragma once

#include <concepts>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/host/console.h"
#include "app/options/arguments.h"
#include "leakbound/arrow.h"
#include "leakbound/release.h"
#include "table/csv/csv_writer.h"
#include "table/read/table_cache.h"

namespace leakbound::app {

/// An output that is written in full. It appears at Host::commit(), and otherwise never.
struct Pending {
  template <std::invocable Action>
  Pending(Action action) : appear(std::move(action)) {}

  std::function<void()> appear;
  /// The file that it replaces, which is put back if a later output cannot appear.
  std::optional<std::string> file;
};

/// For anything that has a commit().
template <typename File>
Pending pending(File file) {
  return [file = std::make_shared<File>(std::move(file))] { file->commit(); };
}

struct PendingRelease {
  Release result;
  Pending output;
  /// What was written, if it is one file.
  Descriptor written;
};

/// Everything that one run of a command takes from its surroundings or leaves in them. Inputs and
/// outputs go by the names that the request gives. This class takes each name for a path to a text
/// file; the Python package's also knows other formats, and objects in memory.
class Host {
 public:
  /// A caller whose table has been read before gives its `cache`, since a pipe is read only once.
  explicit Host(Console& console, const TableCache& cache = {})
      : console_(console), cache_(cache) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  [[nodiscard]] Console& console() const { return console_; }
  /// The message as the console's user would write it.
  [[nodiscard]] std::string spell(const Message& message) const {
    return leakbound::spell(message, console_.spelling());
  }
  /// Throws when the console has cancelled the command.
  void require_wanted() const;

  /// Called once with all that the user gave, before a front end runs a command.
  virtual void begin(const Arguments& /*arguments*/) {}

  /// False for the name of an object in memory.
  [[nodiscard]] virtual bool is_file(const std::string& /*name*/) const { return true; }

  /// Makes `table` ready to be read from what its path names. Every pass then reads the same bytes,
  /// or throws.
  [[nodiscard]] Table open_table(Table table);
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
    return named(name, stage_rows(name, table, readers));
  }
  [[nodiscard]] Pending stage_document(const std::string& name, const std::string& text,
                                       Readers readers = Readers::kUsual) {
    return named(name, stage_text(name, text, readers));
  }
  /// Where released rows of this name go.
  [[nodiscard]] virtual Destination destination_of(const std::string& name, Readers /*readers*/) {
    return {name};
  }
  [[nodiscard]] PendingRelease stage_release(const std::string& name, const Table& table,
                                             const Mechanism& mechanism,
                                             const ReleaseOptions& options);
  /// The same output, which commit() will take back if a later one fails.
  [[nodiscard]] Pending named(const std::string& name, Pending output) const;
  /// Has commit() throw if one of these files has changed since now.
  void vouch_for(const std::vector<std::string>& paths);
  /// Makes the outputs appear in this order, with no interruption between them. If one cannot,
  /// those before it are taken back.
  void commit(const std::vector<Pending>& outputs) const;

 protected:
  /// Gives `table` its source, when its path does not name a CSV file.
  virtual void connect(Table& table);
  [[nodiscard]] virtual Pending stage_rows(const std::string& name, const TextTable& table,
                                           Readers readers);
  [[nodiscard]] virtual Pending stage_text(const std::string& name, const std::string& text,
                                           Readers readers);

 private:
  Console& console_;
  TableCache cache_;
  std::map<std::string, std::string> fingerprints_;
};

/// Deletes the hidden files of every output that is not yet committed, for a process that is about
/// to die. It is safe in a signal handler.
void delete_unfinished_files() noexcept;

}  // namespace leakbound::app
