#include "leakbound/table.h"

#include "table/columns.h"
#include "table/csv_file.h"
#include "table/csv_writer.h"
#include "table/tally.h"

namespace leakbound {

TableLayout read_layout(const Table& table) {
  const CsvFile file(table);
  return with_findings(file.layout(), file.findings());
}

Counts count(const Table& table, const Columns& columns) {
  const CsvFile file(table);
  return Tally(file, columns).count_all();
}

void write_counts(const Counts& counts, const std::filesystem::path& path) {
  Columns columns = counts.columns();
  columns.push_back(unused_name("count", columns));
  CsvWriter writer(path, columns);
  for (const auto& [cells, weight] : counts) {
    Cells row = cells;
    row.push_back(weight.to_string());
    writer.write_row(row);
  }
  writer.commit();
}

}  // namespace leakbound
