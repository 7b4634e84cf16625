#include "release/release_counts.h"

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "release/kernel_lookup.h"
#include "release/multinomial.h"

namespace leakbound {

void release_counts(const Counts& counts, const MechanismSpec& spec, const RandomKey& key,
                    CsvWriter& writer) {
  const KernelLookup lookup(spec);
  RandomStream random(key, 0);
  // Keyed by text: the certificate takes outputs that read alike as one, so separate rows for them
  // would reveal more than it allows.
  std::map<Cells, std::uint64_t> totals;
  for (const auto& [input, weight] : counts.select(spec.reads)) {
    const KernelRow& row = spec.kernel[lookup.row_for(input)];
    const auto drawn = draw_multinomial(weight.count().value(), row.weights, random);
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      totals[spec.outputs[row.outputs[i]]] += drawn[i];
    }
  }
  for (const Cells& output : spec.outputs) {
    if (const auto total = totals.extract(output); total && total.mapped() > 0) {
      Cells cells = output;
      cells.push_back(std::to_string(total.mapped()));
      writer.write_row(cells);
    }
  }
}

}  // namespace leakbound
