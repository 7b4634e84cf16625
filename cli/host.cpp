#include "host.h"

#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "audit/kernel_rows.h"
#include "leakbound/error.h"
#include "leakbound/matrix.h"
#include "release/staging.h"
#include "table/file_kind.h"

namespace leakbound::cli {
namespace {

template <typename File>
Pending pending(File file) {
  return [file = std::make_shared<File>(std::move(file))] { file->commit(); };
}

}  // namespace

void Host::require_wanted() const {
  if (console_.is_cancelled()) {
    throw Error("the command was cancelled");
  }
}

Table Host::open_table(Table table, const std::optional<std::string>& sheet) {
  table.internal.cache = cache_;
  connect(table, sheet);
  return table;
}

Table Host::open_side_table(Table table) {
  connect(table, std::nullopt);
  return table;
}

void Host::connect(Table& table, const std::optional<std::string>& sheet) {
  if (sheet) {
    // A workbook that cannot be opened here has a better message of its own.
    static_cast<void>(read_layout(table));
    throw InputError("--sheet applies only to an xlsx file");
  }
}

Counts Host::read_matrix(const std::string& name, const Columns& secret, const Columns& useful) {
  return leakbound::read_matrix(name, secret, useful);
}

MechanismFile Host::read_mechanism(const std::string& name) const {
  const Mechanism* held = held_mechanism(name);
  return held != nullptr ? MechanismFile{held->spec(), held->counts()} : read_mechanism_file(name);
}

void Host::check_output(const std::string& name, const Columns& partition_by) {
  require_text_name(name);
  if (!partition_by.empty()) {
    throw InputError("--partition-by writes Parquet. For that, " + std::string(kHowToGetFormats));
  }
  // Opening a pipe only to close it would tell its reader that nothing is coming.
  if (std::error_code ignored; !std::filesystem::is_fifo(name, ignored)) {
    const OutputFile trial(name);
  }
}

Pending Host::stage_mechanism(const std::string& name, const Mechanism& mechanism) {
  return pending(leakbound::stage_mechanism(mechanism, name));
}

PendingRelease Host::stage_release(const std::string& name, const Table& table,
                                   const Mechanism& mechanism, const ReleaseOptions& options) {
  const OpenTable input(table_for(table, {mechanism.spec()}));
  StagedRelease staged = leakbound::stage_release(input, mechanism, name, options);
  return {std::move(staged.result), pending(std::move(staged.file))};
}

Pending Host::stage_rows(const std::string& name, const TextTable& table, Readers readers) {
  return pending(stage_csv(table, name, readers));
}

Pending Host::stage_text(const std::string& name, const std::string& text, Readers readers) {
  OutputFile file(name, readers);
  file.write(text);
  file.finish();
  return pending(std::move(file));
}

void Host::commit(const std::vector<Pending>& outputs) const {
  console_.without_interruption([&] {
    require_wanted();
    for (const Pending& appear : outputs) {
      appear();
    }
  });
}

}  // namespace leakbound::cli
