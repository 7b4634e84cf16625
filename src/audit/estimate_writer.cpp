#include <fmt/core.h>

#include "leakbound/estimate.h"
#include "table/columns.h"
#include "table/csv_writer.h"

namespace leakbound {

void write_estimate(const Estimate& estimate, const std::filesystem::path& path) {
  Columns header = estimate.columns;
  for (const char* name :
       {"share", "lower", "upper", "range_lowest", "range_highest", "identified"}) {
    header.push_back(unused_name(name, header));
  }
  CsvWriter writer(path, header);
  for (const Frequency& f : estimate.frequencies) {
    Cells row = f.value;
    for (const double share : {f.share, f.lower, f.upper, f.range_lowest, f.range_highest}) {
      row.push_back(fmt::format("{}", share));
    }
    row.emplace_back(f.identified ? "true" : "false");
    writer.write_row(row);
  }
  writer.commit();
}

}  // namespace leakbound
