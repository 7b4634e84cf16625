// What a learned mechanism keeps, and its groups.

#include <fmt/format.h>

#include "base/wording.h"
#include "certify/later_table.h"
#include "coding/encoder.h"
#include "present/report/blocks.h"
#include "present/report/forms.h"

namespace leakbound::reporting {

markup::Markup learned_section(const Review& review) {
  const MechanismSpec& spec = review.spec;
  const KernelRows kernel(spec, review.counts.columns());
  std::vector<double> shares(spec.outputs.size());
  for (const auto& [cells, rows] : review.counts) {
    const KernelRow& row = *kernel.find(cells);
    for (std::size_t place = 0; place < row.outputs.size(); ++place) {
      shares[row.outputs[place]] += rows.to_double() / review.counts.total().to_double() *
                                    static_cast<double>(row.weights[place]) / kKernelDenominator;
    }
  }
  PageTable table{.header = spec.columns, .rows = spec.outputs};
  table.header.emplace_back("Share of the rows");
  for (std::size_t output = 0; output < shares.size(); ++output) {
    table.rows[output].push_back(percent(shares[output]));
  }
  std::string kept = fmt::format(
      "Trees put each row in one of {}, from {}, and each cell is released as one of {}.",
      counted(spec.learned->encoder.cells(), "cell"), named(review.claim.useful),
      counted(spec.outputs.size(), "group"));
  if (!spec.target.empty()) {
    kept += fmt::format(" A group keeps {} bits of information about {}, where the cell has {}.",
                        figure(review.audit.information_bits), named(spec.target),
                        figure(review.audit.raw_information_bits));
  }
  return section(
      "cost", "What it keeps",
      paragraph(kept) + html_table("The groups that are released", table) +
          note("Wherever this page speaks of an unprotected row, it means the row's cell. A better "
               "mechanism may exist. leakbound curve estimates what other bounds would keep."));
}

}  // namespace leakbound::reporting
