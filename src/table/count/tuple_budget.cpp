#include "table/count/tuple_budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "leakbound/error.h"
#include "table/read/pass.h"

namespace leakbound {
namespace {

/// Looking ahead starts at this fraction of a limit.
constexpr std::uint64_t kLookAheadParts = 8;

}  // namespace

void TupleBudget::allow_look_ahead(const OpenTable& file, const std::vector<std::size_t>& wanted) {
  // A source may not bear two streams at once, and a row of weight zero must not be charged.
  if (!file.table().source && !file.table().weight) {
    wanted_ = wanted;
    ahead_ = &file;
  }
}

bool TupleBudget::charge(std::string_view text, std::span<const CellSpan> cells) {
  record(text, cells);
  if (ahead_ != nullptr && !is_within(kLookAheadParts)) {
    look_ahead();
  }
  return is_within();
}

bool TupleBudget::is_within(std::uint64_t parts) const {
  return tuples_ <= limits_.tuples / parts && bytes_ <= limits_.bytes / parts;
}

void TupleBudget::look_ahead() {
  // The other workers wait here, and so take no more memory meanwhile.
  const std::scoped_lock lock(ahead_mutex_);
  const OpenTable* const file = ahead_;
  if (file == nullptr) {
    return;
  }
  const auto record_rows = [this](std::size_t /*worker*/, const Rows& rows) {
    for (std::size_t first = 0; first < rows.cells.size(); first += wanted_.size()) {
      record(rows.text, rows.cells.subspan(first, wanted_.size()));
    }
    if (!is_within()) {
      throw InputError("past a limit");
    }
  };
  try {
    run_pass(*file, wanted_, {record_rows});
    ahead_ = nullptr;
  } catch (const InputError&) {
    ahead_ = nullptr;  // The pass that counts reports what was wrong, in its turn.
  }
}

void TupleBudget::record(std::string_view text, std::span<const CellSpan> cells) {
  std::uint64_t hash = 0;
  std::uint64_t bytes = 0;
  for (const CellSpan cell : cells) {
    // An odd factor, so that the order of the cells counts and no bit of them is lost.
    hash = hash * 0x9e3779b97f4a7c15U +
           std::hash<std::string_view>()({text.data() + cell.begin, cell.size});
    bytes += std::max<std::uint64_t>(cell.size, kLeastCellBytes);
  }
  Shard& shard = shards_[hash >> (64 - kShardBits)];
  if (const std::scoped_lock lock(shard.mutex); shard.hashes.insert(hash)) {
    ++tuples_;
    bytes_ += bytes;
  }
}

/// Names both limits, since the order of the workers could decide which is passed first.
std::string TupleBudget::refusal(const std::vector<std::string>& columns) const {
  const bool is_one = columns.size() == 1;
  return fmt::format(
      "has too many different {} {}: the limit is {} of them, and {} bytes of their text. Leave "
      "out ids and free text, and bin numbers and dates",
      is_one ? "values in column" : "combinations of the columns", describe_cells(columns),
      limits_.tuples, limits_.bytes);
}

}  // namespace leakbound
