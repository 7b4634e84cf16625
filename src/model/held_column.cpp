#include "model/held_column.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>
#include <utility>

#include "base/mixing.h"

namespace leakbound {

static_assert(std::endian::native == std::endian::little);

Codes::Codes(std::size_t rows, std::size_t limit) : rows_(rows) {
  while (limit > std::size_t{mask_} + 1) {
    ++width_;
    mask_ = mask_ << 8U | 0xffU;
  }
  bytes_ = std::vector<std::uint8_t>(rows * width_ + kPadding);
}

void Codes::push_back(std::uint32_t code) {
  if (code > mask_) {
    Codes wider(rows_, std::size_t{code} + 1);
    for (std::size_t row = 0; row < rows_; ++row) {
      wider.set(row, (*this)[row]);
    }
    *this = std::move(wider);
  }
  for (std::size_t byte = 0; byte < width_; ++byte) {
    bytes_.push_back(0);
  }
  set(rows_++, code);
}

std::uint32_t& TextNumbers::slot_of(std::string_view text) {
  for (std::size_t at = std::hash<std::string_view>()(text);; ++at) {
    std::uint32_t& slot = slots_[at & (slots_.size() - 1)];
    if (slot == 0 || texts_[slot - 1] == text) {
      return slot;
    }
  }
}

std::uint32_t TextNumbers::number_of(std::string_view text) {
  if (2 * texts_.size() >= slots_.size()) {
    slots_.assign(2 * slots_.size(), 0);
    for (std::uint32_t number = 0; number < texts_.size(); ++number) {
      slot_of(texts_[number]) = number + 1;
    }
  }
  std::uint32_t& slot = slot_of(text);
  if (slot == 0) {
    texts_.add(text);
    slot = static_cast<std::uint32_t>(texts_.size());
  }
  return slot - 1;
}

HeldColumn make_column(std::string name, const Texts& texts, const Codes& codes,
                       const std::function<std::string(std::string_view)>& rewrite) {
  if (rewrite) {
    Texts rewritten;
    for (std::size_t number = 0; number < texts.size(); ++number) {
      rewritten.add(rewrite(texts[number]));
    }
    return make_column(std::move(name), rewritten, codes);
  }
  std::vector<std::uint32_t> order(texts.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t number) { return texts[number]; });
  Texts values;
  std::vector<std::uint32_t> places(texts.size());
  for (const std::uint32_t number : order) {
    if (values.size() == 0 || values[values.size() - 1] != texts[number]) {
      values.add(texts[number]);
    }
    places[number] = static_cast<std::uint32_t>(values.size() - 1);
  }
  Codes placed(codes.size(), values.size());
  for (std::size_t row = 0; row < codes.size(); ++row) {
    placed.set(row, places[codes[row]]);
  }
  return {std::move(name), std::make_shared<const Texts>(std::move(values)), std::move(placed)};
}

HeldColumn some_rows_of(const HeldColumn& column, std::span<const std::uint32_t> rows) {
  std::vector<std::uint32_t> numbers(column.values->size());
  for (const std::uint32_t row : rows) {
    numbers[column.codes[row]] = 1;
  }
  Texts used;
  for (std::size_t value = 0; value < numbers.size(); ++value) {
    if (std::exchange(numbers[value], static_cast<std::uint32_t>(used.size())) != 0) {
      used.add((*column.values)[value]);
    }
  }
  Codes codes(rows.size(), used.size());
  for (std::size_t place = 0; place < rows.size(); ++place) {
    codes.set(place, numbers[column.codes[rows[place]]]);
  }
  return {column.name, std::make_shared<const Texts>(std::move(used)), std::move(codes)};
}

std::vector<std::uint32_t> rows_by_value(const HeldColumn& column) {
  std::vector<std::uint32_t> rows(column.values->size());
  for (std::size_t row = 0; row < column.rows(); ++row) {
    ++rows[column.codes[row]];
  }
  return rows;
}

Columns names_of(std::span<const HeldColumn> columns) {
  Columns names;
  for (const HeldColumn& column : columns) {
    names.push_back(column.name);
  }
  return names;
}

Combinations combine(std::span<const HeldColumn> columns, std::size_t rows) {
  Combinations all{{Cells()}, Codes(rows, 1)};
  for (const HeldColumn& column : columns) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> numbers;
    for (std::size_t row = 0; row < rows; ++row) {
      numbers.try_emplace({all.codes[row], column.codes[row]});
    }
    Combinations longer{{}, Codes(rows, numbers.size())};
    for (auto& [pair, number] : numbers) {
      number = static_cast<std::uint32_t>(longer.cells.size());
      longer.cells.emplace_back(all.cells[pair.first]).emplace_back((*column.values)[pair.second]);
    }
    for (std::size_t row = 0; row < rows; ++row) {
      longer.codes.set(row, numbers.at({all.codes[row], column.codes[row]}));
    }
    all = std::move(longer);
  }
  return all;
}

Counts count_rows(std::span<const HeldColumn> columns) {
  const Combinations all = combine(columns, columns.front().rows());
  const RowSets rows(all.codes, all.cells.size());
  Counts counts(names_of(columns));
  for (std::size_t number = 0; number < rows.size(); ++number) {
    counts.add(all.cells[number], Weight(rows[number].size()));
  }
  return counts;
}

void hash_rows(std::span<const HeldColumn> columns, std::vector<std::uint64_t>& hashes) {
  for (const HeldColumn& column : columns) {
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      hashes[row] = mixed(hashes[row] + column.codes[row] + 1);
    }
  }
}

std::pair<std::uint64_t, std::uint64_t> count_unique_records(std::vector<std::uint64_t> first,
                                                             std::vector<std::uint64_t> second) {
  std::ranges::sort(first);
  std::ranges::sort(second);
  std::pair<std::uint64_t, std::uint64_t> counts;
  for (std::size_t at = 0; at < first.size(); ++at) {
    if ((at == 0 || first[at - 1] != first[at]) &&
        (at + 1 == first.size() || first[at + 1] != first[at])) {
      ++counts.first;
      counts.second += std::ranges::binary_search(second, first[at]) ? 1 : 0;
    }
  }
  return counts;
}

RowSets::RowSets(const Codes& set_of, std::size_t sets) : starts_(sets + 1), rows_(set_of.size()) {
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    ++starts_[set_of[row]];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::size_t row = rows_.size(); row-- > 0;) {
    rows_[--starts_[set_of[row]]] = static_cast<std::uint32_t>(row);
  }
}

}  // namespace leakbound
