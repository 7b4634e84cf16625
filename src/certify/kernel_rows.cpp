#include "certify/kernel_rows.h"

#include <algorithm>

#include "base/text.h"
#include "leakbound/error.h"
#include "leakbound/joint_audit.h"
#include "model/columns.h"

namespace leakbound {

bool draws_at_random(const MechanismSpec& spec) {
  return std::ranges::any_of(spec.kernel,
                             [](const KernelRow& row) { return row.outputs.size() > 1; });
}

KernelRows::KernelRows(const MechanismSpec& spec, const Columns& columns)
    : spec_(&spec),
      positions_(find_columns(columns, spec.reads)),
      recoder_(spec.coding, spec.reads) {
  for (const KernelRow& row : spec.kernel) {
    rows_.emplace(row.input, &row);
  }
}

const KernelRow* KernelRows::find(const Cells& cells) const {
  try {
    const auto row = rows_.find(recoder_.apply(pick(cells, positions_)));
    return row == rows_.end() ? nullptr : row->second;
  } catch (const InputError&) {
    return nullptr;
  }
}

std::string KernelRows::describe_unseen(const Cells& cells) const {
  return "has never seen " + describe_cells(pick(cells, positions_)) + " in " +
         describe_cells(spec_->reads);
}

Coverage coverage(const Counts& counts, const std::vector<MechanismSpec>& specs) {
  std::vector<KernelRows> kernels;
  kernels.reserve(specs.size());
  for (const MechanismSpec& spec : specs) {
    kernels.emplace_back(spec, counts.columns());
  }
  Coverage result{Counts(counts.columns()), Counts(counts.columns())};
  for (const auto& [cells, weight] : counts) {
    std::size_t known = 0;
    while (known < kernels.size() && kernels[known].find(cells) != nullptr) {
      ++known;
    }
    (known == kernels.size() ? result.seen : result.unseen).add(cells, weight);
    if (known < kernels.size() && result.first_unseen.empty()) {
      result.first_unseen =
          (specs.size() == 1 ? "the mechanism " : "mechanism " + std::to_string(known + 1) + ' ') +
          kernels[known].describe_unseen(cells);
      result.first_unseen_as_data = result.first_unseen;
    }
  }
  return result;
}

}  // namespace leakbound
