#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "app/host/host.h"
#include "bindings.h"
#include "leakbound/matrix.h"

namespace leakbound::python {

/// A joint distribution. Without labels, its values are numbered.
struct HeldMatrix {
  Matrix entries;
  std::vector<Cells> row_labels;
  Cells column_labels;
};

/// What one call holds in memory, by the names that its options give.
struct Memory {
  /// Of every input and output, tables included.
  std::set<std::string> names;
  std::map<std::string, HeldMatrix> matrices;
  /// Inputs, and outputs once they are committed.
  std::map<std::string, Mechanism> mechanisms;
  std::map<std::string, std::string> documents;
  /// The numbers and truth values that the keywords name, which the table may spell otherwise.
  std::map<std::string, Cells> known_values;
};

/// Adds objects in memory to the files, and asks a Python object about every table: `tables` has
/// open_table() and open_sink(), as leakbound.formats._files does. Make and destroy it with the
/// GIL, and run its command without.
class PythonHost final : public app::Host {
 public:
  PythonHost(app::Console& console, nb::object tables, Memory& memory);

  void begin(const app::Arguments& arguments) override;
  [[nodiscard]] bool is_file(const std::string& name) const override;
  [[nodiscard]] Counts read_matrix(const std::string& name, const Columns& secret,
                                   const Columns& useful) override;
  [[nodiscard]] const Mechanism* held_mechanism(const std::string& name) const override;
  void check_output(const std::string& name, const Columns& partition_by) override;
  [[nodiscard]] app::Pending stage_mechanism(const std::string& name,
                                             const Mechanism& mechanism) override;
  [[nodiscard]] Destination destination_of(const std::string& name, Readers readers) override;

 protected:
  void connect(Table& table) override;
  [[nodiscard]] app::Pending stage_rows(const std::string& name, const TextTable& table,
                                        Readers readers) override;
  [[nodiscard]] app::Pending stage_text(const std::string& name, const std::string& text,
                                        Readers readers) override;

 private:
  /// None for a CSV file. Needs the GIL.
  [[nodiscard]] nb::object open_sink(const std::string& name, Readers readers) const;

  nb::object tables_;
  Memory& memory_;
  std::map<std::string, std::vector<std::string>> options_;
  std::optional<std::string> main_output_;
  /// What `tables_` answered for each input, since a pipe can be opened only once.
  std::map<std::string, nb::object> opened_;
  std::map<std::string, std::shared_ptr<const ArrowSource>> sources_;
};

}  // namespace leakbound::python
