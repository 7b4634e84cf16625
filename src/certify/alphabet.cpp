#include "certify/alphabet.h"

#include <numeric>
#include <utility>

#include "model/columns.h"

namespace leakbound::certify {
namespace {

// The length keeps ("ab", "c") apart from ("a", "bc"), whatever bytes the cells hold.
void append_cell(std::string& key, const std::string& cell) {
  key += std::to_string(cell.size());
  key += ':';
  key += cell;
}

}  // namespace

Alphabet::Alphabet(std::vector<std::size_t> positions) : positions_(std::move(positions)) {}

Alphabet Alphabet::of_width(std::size_t width) {
  std::vector<std::size_t> positions(width);
  std::iota(positions.begin(), positions.end(), 0);
  return Alphabet(std::move(positions));
}

std::uint32_t Alphabet::add(const Cells& row) {
  std::string key;
  for (const std::size_t position : positions_) {
    append_cell(key, row[position]);
  }
  const auto [entry, is_new] =
      numbers_.try_emplace(std::move(key), static_cast<std::uint32_t>(size()));
  if (is_new) {
    first_rows_.push_back(&row);
  }
  return entry->second;
}

std::optional<std::uint32_t> Alphabet::find(const Cells& tuple) const {
  std::string key;
  for (const std::string& cell : tuple) {
    append_cell(key, cell);
  }
  const auto entry = numbers_.find(key);
  return entry == numbers_.end() ? std::nullopt : std::optional(entry->second);
}

Cells Alphabet::tuple(std::uint32_t number) const { return pick(*first_rows_[number], positions_); }

}  // namespace leakbound::certify
