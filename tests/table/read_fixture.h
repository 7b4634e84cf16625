#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "leakbound/table.h"
#include "support/errors.h"
#include "support/files.h"

namespace leakbound {

using Totals = std::map<Cells, std::string>;

class Read : public testing::Test {
 protected:
  Table& holding(std::string_view text) {
    table.path = dir.write("t.csv", text);
    return table;
  }

  Totals totals(std::string_view text, const Columns& columns = {"a", "b"}) {
    Totals result;
    for (const auto& [cells, weight] : count(holding(text), columns)) {
      result[cells] = weight.to_string();
    }
    return result;
  }

  testing::AssertionResult refuses(std::string_view text, std::string_view message,
                                   const Columns& columns = {"a"}) {
    return fails_with([&] { count(holding(text), columns); }, {"t.csv'", message});
  }

  /// Whether a note or a warning about the last table that was read holds `part`.
  testing::AssertionResult says(std::string_view part) {
    const std::string all = remarks();
    return (all.find(part) == std::string::npos ? testing::AssertionFailure()
                                                : testing::AssertionSuccess())
           << all;
  }

  std::string remarks() {
    const TableLayout layout = read_layout(table);
    std::string all;
    for (const auto* list : {&layout.notes, &layout.warnings}) {
      for (const std::string& remark : *list) {
        all += remark + '\n';
      }
    }
    return all;
  }

  TempDir dir;
  Table table;
};

}  // namespace leakbound
