#include "leakbound/table.h"

#include "table/count/tally.h"
#include "table/csv/csv_writer.h"
#include "table/read/open_table.h"

namespace leakbound {

TableLayout read_layout(const Table& table) {
  const OpenTable file(table);
  return with_findings(file.layout(), file.findings());
}

Counts count(const Table& table, const Columns& columns) {
  const OpenTable file(table);
  return Tally(file, columns).count_all();
}

void save_counts(const Counts& counts, const std::filesystem::path& path) {
  stage_csv(counts_table(counts), path).commit();
}

}  // namespace leakbound
