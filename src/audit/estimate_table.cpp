#include "audit/estimate_table.h"

#include <fmt/format.h>

#include "model/columns.h"

namespace leakbound {

TextTable estimate_table(const Estimate& estimate) {
  Columns header = estimate.columns;
  for (const char* name :
       {"share", "lower", "upper", "range_lowest", "range_highest", "identified"}) {
    header.push_back(unused_name(name, header));
  }
  TextTable table{header, {}, std::vector(estimate.columns.size(), CellKind::kText)};
  table.kinds.resize(header.size() - 1, CellKind::kReal);
  table.kinds.push_back(CellKind::kBoolean);
  for (const Frequency& f : estimate.frequencies) {
    Cells& row = table.rows.emplace_back(f.value);
    for (const double share : {f.share, f.lower, f.upper, f.range_lowest, f.range_highest}) {
      row.push_back(fmt::format("{}", share));
    }
    row.emplace_back(f.identified ? "true" : "false");
  }
  return table;
}

void save_estimate(const Estimate& estimate, const std::filesystem::path& path) {
  stage_csv(estimate_table(estimate), path).commit();
}

}  // namespace leakbound
