#include "audit/same_partitions.h"

#include <fmt/core.h>

#include <cstdint>
#include <map>

#include "io/input_file.h"
#include "leakbound/arrow.h"
#include "leakbound/error.h"
#include "leakbound/table.h"

namespace leakbound {
namespace {

std::map<std::uint64_t, std::uint64_t> rows_by_folder(const Table& table) {
  std::map<std::uint64_t, std::uint64_t> rows;
  if (table.source) {
    for (const TablePart& part : table.source->parts()) {
      rows[part.folder] += part.rows;
    }
  }
  return rows;
}

}  // namespace

void require_same_partitions(const Table& table, const Table& released) {
  const auto folders = rows_by_folder(released);
  if (folders.size() > 1 && folders != rows_by_folder(table)) {
    throw InputError(fmt::format(
        "{} is not partitioned as {} is, so their rows cannot be paired, and rows that are out of "
        "order seem to leak nothing. Audit the mechanism, or a release in one file",
        input_name(released.path), input_name(table.path)));
  }
}

}  // namespace leakbound
