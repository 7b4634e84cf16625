#include "app/host/host.h"

#include <system_error>

#include "io/file_kind.h"
#include "leakbound/error.h"
#include "release/staging.h"
#include "store/mechanism_format.h"
#include "store/table_for.h"

namespace leakbound::app {
namespace {

std::string fingerprint_of(const std::filesystem::path& path) {
  Descriptor file = open_regular_file(path);
  return file.is_open() ? InputFile(path, std::move(file)).fingerprint() : "";
}

}  // namespace

void Host::require_wanted() const {
  if (console_.is_cancelled()) {
    throw Error("the command was cancelled");
  }
}

Table Host::open_table(Table table) {
  table.internal.cache = cache_;
  connect(table);
  return table;
}

Table Host::open_side_table(Table table) {
  connect(table);
  return table;
}

void Host::connect(Table& table) {
  if (table.internal.sheet) {
    // A workbook that cannot be opened here has a better message of its own.
    static_cast<void>(read_layout(table));
    throw InputError(
        message("option-only-for-xlsx", "{} applies only to an xlsx file", option("sheet")));
  }
  if (!table.source) {
    pin_file(table);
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
    throw InputError(message("needs-python-package", "{} writes Parquet. For that, {}",
                             option("partition-by"), kHowToGetFormats));
  }
  // Opening a pipe only to close it would tell its reader that nothing is coming.
  if (std::error_code ignored; !std::filesystem::is_fifo(name, ignored)) {
    const OutputFile trial(name);
  }
}

Pending Host::stage_mechanism(const std::string& name, const Mechanism& mechanism) {
  return named(name, pending(leakbound::stage_mechanism(mechanism, name)));
}

PendingRelease Host::stage_release(const std::string& name, const Table& table,
                                   const Mechanism& mechanism, const ReleaseOptions& options) {
  const Destination destination = destination_of(name, Readers::kUsual);
  const OpenTable input(table_for(table, {mechanism.spec()}));
  StagedRelease staged = leakbound::stage_release(input, mechanism, destination, options);
  Descriptor written = staged.file.read_back();
  return {std::move(staged.result), pending(std::move(staged.file)), std::move(written)};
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

Pending Host::named(const std::string& name, Pending output) const {
  if (is_file(name)) {
    output.file = name;
  }
  return output;
}

void Host::vouch_for(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    fingerprints_[path] = fingerprint_of(path);
  }
}

void Host::commit(const std::vector<Pending>& outputs) const {
  for (const auto& [path, fingerprint] : fingerprints_) {
    if (fingerprint_of(path) != fingerprint) {
      refuse_changed(path);
    }
  }
  console_.without_interruption([&] {
    require_wanted();
    std::vector<OldFile> replaced;
    replaced.reserve(outputs.size());
    try {
      for (const Pending& output : outputs) {
        std::optional<OldFile> old;
        if (output.file && &output != &outputs.back()) {
          old.emplace(*output.file);
        }
        output.appear();
        if (old) {
          replaced.push_back(std::move(*old));
        }
      }
    } catch (...) {
      for (OldFile& old : replaced) {
        old.restore();
      }
      throw;
    }
  });
}

void delete_unfinished_files() noexcept { Temporary::delete_all(); }

}  // namespace leakbound::app
