// Whole columns in memory, for the work that needs rows and not only their counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/texts.h"
#include "leakbound/counts.h"

namespace leakbound {

/// A whole number for each row, in as few bytes as the greatest of them needs.
class Codes {
 public:
  Codes() = default;
  /// Zeros, with room for every number below `limit`.
  Codes(std::size_t rows, std::size_t limit);

  [[nodiscard]] std::size_t size() const { return rows_; }
  [[nodiscard]] std::uint32_t operator[](std::size_t row) const {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes_.data() + row * width_, sizeof(word));
    return word & mask_;
  }
  /// There must be room for the number.
  void set(std::size_t row, std::uint32_t code) {
    for (std::size_t byte = 0; byte < width_; ++byte) {
      bytes_[row * width_ + byte] = static_cast<std::uint8_t>(code >> (8 * byte));
    }
  }
  /// Makes room for the number, if there is none.
  void push_back(std::uint32_t code);
  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }

 private:
  /// Every number is read as four bytes, so three more follow the last.
  static constexpr std::size_t kPadding = 3;

  std::size_t rows_ = 0;
  std::size_t width_ = 1;
  std::uint32_t mask_ = 0xff;
  std::vector<std::uint8_t> bytes_ = std::vector<std::uint8_t>(kPadding);
};

/// Numbers texts from zero, in the order in which they first come. It takes about twelve bytes for
/// each beside the text itself, since a column of amounts has as many texts as rows.
class TextNumbers {
 public:
  std::uint32_t number_of(std::string_view text);
  [[nodiscard]] std::size_t size() const { return texts_.size(); }
  [[nodiscard]] Texts take_texts() && { return std::move(texts_); }

 private:
  /// The slot that holds this text, or else the free one where it belongs.
  std::uint32_t& slot_of(std::string_view text);

  Texts texts_;
  /// A power of two of slots, each zero or one more than a number.
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(16);
};

/// A column, as its different cells and the one that each row has.
struct HeldColumn {
  std::string name;
  /// In byte order, so that nothing depends on the order of the rows. Some row has each.
  std::shared_ptr<const Texts> values;
  Codes codes;

  [[nodiscard]] std::size_t rows() const { return codes.size(); }
  [[nodiscard]] std::string_view cell(std::size_t row) const { return (*values)[codes[row]]; }
};

/// The column whose rows have the texts `rewrite(texts[codes[row]])`. Each of `texts` must be used,
/// and they may repeat and be in any order.
HeldColumn make_column(std::string name, const Texts& texts, const Codes& codes,
                       const std::function<std::string(std::string_view)>& rewrite = {});

/// The column of just these rows, in that order. It shows nothing of the others.
HeldColumn some_rows_of(const HeldColumn& column, std::span<const std::uint32_t> rows);

/// How many rows have each value.
std::vector<std::uint32_t> rows_by_value(const HeldColumn& column);

Columns names_of(std::span<const HeldColumn> columns);

/// The combinations of cells that some columns have.
struct Combinations {
  /// In byte order. Without any column there is one, which is empty.
  std::vector<Cells> cells;
  /// Which of them each row has.
  Codes codes;
};

Combinations combine(std::span<const HeldColumn> columns, std::size_t rows);

/// There must be at least one column.
Counts count_rows(std::span<const HeldColumn> columns);

/// Mixes each row's cells in `columns` into its number in `hashes`. Rows with the same cells get
/// the same number, and others do with a chance of about 2^-64.
void hash_rows(std::span<const HeldColumn> columns, std::vector<std::uint64_t>& hashes);

/// From the hashes of two tables' rows: how many records only one row of the first has, and how
/// many of those the second has too.
std::pair<std::uint64_t, std::uint64_t> count_unique_records(std::vector<std::uint64_t> first,
                                                             std::vector<std::uint64_t> second);

/// The rows of each of some numbered sets.
class RowSets {
 public:
  /// Row r is in the set `set_of[r]`, which is below `sets`.
  RowSets(const Codes& set_of, std::size_t sets);

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  /// In the order of the table.
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t set) const {
    return {rows_.data() + starts_[set], rows_.data() + starts_[set + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> rows_;
};

}  // namespace leakbound
