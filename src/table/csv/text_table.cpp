#include "table/csv/text_table.h"

#include <array>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>

#include "model/columns.h"
#include "table/csv/csv_writer.h"

namespace leakbound {
namespace {

constexpr std::uint64_t kLargestWhole = std::numeric_limits<std::int64_t>::max();

/// Whether the shortest text of the nearest double gives the weight back.
bool is_a_double(const Weight& weight) {
  std::array<char, 400> text{};  // Enough for any double.
  const auto written = std::to_chars(text.data(), text.data() + text.size(), weight.to_double(),
                                     std::chars_format::fixed);
  return std::string_view(text.data(), written.ptr) == weight.to_string();
}

}  // namespace

TextTable counts_table(const Counts& counts) {
  TextTable table{counts.columns(), {}, std::vector(counts.columns().size(), CellKind::kText)};
  table.columns.push_back(unused_name("count", counts.columns()));
  bool is_whole = true;
  bool fits_a_double = true;
  for (const auto& [cells, weight] : counts) {
    table.rows.emplace_back(cells).push_back(weight.to_string());
    is_whole = is_whole && weight.count() && *weight.count() <= kLargestWhole;
    fits_a_double = fits_a_double && is_a_double(weight);
  }
  // Counts must give the mechanism that their rows would, so no digit may be lost.
  const CellKind otherwise = fits_a_double ? CellKind::kReal : CellKind::kText;
  table.kinds.push_back(is_whole ? CellKind::kWhole : otherwise);
  return table;
}

OutputFile stage_csv(const TextTable& table, const std::filesystem::path& path, Readers readers) {
  CsvWriter writer(path, table.columns, readers);
  for (const Cells& row : table.rows) {
    writer.write_row(row);
  }
  writer.file().finish();
  return std::move(writer.file());
}

}  // namespace leakbound
