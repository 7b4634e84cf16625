// What the modules that read and write other formats need from the core.

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>  // IWYU pragma: keep
#include <nanobind/stl/vector.h>  // IWYU pragma: keep

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "bindings.h"
#include "io/file_kind.h"
#include "io/linux.h"
#include "io/output_file.h"
#include "io/temporary.h"
#include "leakbound/counts.h"
#include "leakbound/error.h"
#include "release/checks/partition_watch.h"
#include "table/read/open_table.h"

namespace leakbound::python {
namespace {

std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

std::vector<std::size_t> partitions_follow(const std::vector<std::uint64_t>& partitions,
                                           const std::vector<Cells>& kept,
                                           const std::vector<Cells>& cells,
                                           const std::vector<std::uint64_t>& rows,
                                           std::size_t columns) {
  if (kept.size() != partitions.size() || cells.size() != partitions.size() ||
      rows.size() != partitions.size()) {
    throw InputError("the check on partitions needs lists of one length");
  }
  PartitionCounts counts(columns);
  for (std::size_t i = 0; i < partitions.size(); ++i) {
    counts.add(partitions[i], counts.kind_of(kept[i], cells[i]), rows[i]);
  }
  return counts.followed();
}

/// False where the system cannot swap two names in one step.
bool exchange_paths(const nb::bytes& first, const nb::bytes& second) {
  return exchange_names(first.c_str(), second.c_str());
}

void bind_output_file(nb::module_& module) {
  nb::class_<OutputFile>(module, "OutputFile")
      .def("__init__",
           [](OutputFile* self, const nb::bytes& path, bool confidential) {
             new (self)
                 OutputFile(view_of(path), confidential ? Readers::kOwnerOnly : Readers::kUsual);
           })
      .def("write", [](OutputFile& self, const nb::bytes& data) { self.write(view_of(data)); })
      .def("finish", &OutputFile::finish, nb::call_guard<nb::gil_scoped_release>())
      .def("commit", &OutputFile::commit, nb::call_guard<nb::gil_scoped_release>());
  nb::class_<Temporary>(module, "Temporary")
      .def("__init__",
           [](Temporary* self, const nb::bytes& beside) { new (self) Temporary(view_of(beside)); })
      .def_prop_ro("path", [](const Temporary& self) { return nb::bytes(self.path()); });
}

}  // namespace

void bind_files(nb::module_& module) {
  nb::enum_<FileKind>(module, "FileKind")
      .value("TEXT", FileKind::kText)
      .value("PARQUET", FileKind::kParquet)
      .value("ARROW_FILE", FileKind::kArrowFile)
      .value("ARROW_STREAM", FileKind::kArrowStream)
      .value("WORKBOOK", FileKind::kWorkbook);
  module.def("kind_of_data", [](const nb::bytes& start) { return kind_of_data(view_of(start)); });
  module.def("kind_of_name", [](const nb::bytes& path) { return kind_of_name(view_of(path)); });
  module.def("quote_bytes", [](const nb::bytes& text) { return in_quotes(view_of(text)); });
  module.def("exchange_paths", exchange_paths);
  module.def("copy_permissions", [](const nb::bytes& old, int replacement) {
    copy_permissions(view_of(old), replacement);
  });
  module.attr("unsaved_formula") = std::string(kUnsavedFormula);
  bind_output_file(module);
  module.def("partitions_follow", partitions_follow, nb::arg("partitions"), nb::arg("kept"),
             nb::arg("cells"), nb::arg("rows"), nb::arg("columns"),
             nb::call_guard<nb::gil_scoped_release>());
}

}  // namespace leakbound::python
