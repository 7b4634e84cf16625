#include "table/read/cell_adder.h"

#include <algorithm>
#include <cstring>

#include "base/mixing.h"
#include "base/text.h"
#include "leakbound/error.h"
#include "table/read/unread_amounts.h"

namespace leakbound {
namespace {

constexpr std::size_t kRememberedCodes = 1024;
constexpr std::size_t kLongestRemembered = 32;
static_assert(kLongestRemembered <= kTextPadding);

/// The first bytes of a cell, and then zeros. It reads past the cell, into the text's padding.
std::array<std::uint64_t, 4> first_words(std::string_view raw) {
  static constexpr auto kOnesThenZeros = [] {
    std::array<unsigned char, 2 * kLongestRemembered> bytes{};
    std::fill_n(bytes.begin(), kLongestRemembered, 0xff);
    return bytes;
  }();
  std::array<std::uint64_t, 4> words{};
  std::array<std::uint64_t, 4> mask{};
  std::memcpy(words.data(), raw.data(), sizeof words);
  std::memcpy(mask.data(),
              &kOnesThenZeros[kLongestRemembered - std::min(raw.size(), kLongestRemembered)],
              sizeof mask);
  return {words[0] & mask[0], words[1] & mask[1], words[2] & mask[2], words[3] & mask[3]};
}

CellSpan append_cell(std::string& text, std::string_view cell) {
  const CellSpan span{static_cast<std::uint32_t>(text.size()),
                      static_cast<std::uint32_t>(cell.size())};
  text += cell;
  return span;
}

}  // namespace

CellAdder::CellAdder(const OpenTable& file, const std::vector<std::size_t>& wanted)
    : file_(file), wanted_(wanted), rooms_(worker_count(file)) {
  for (const std::size_t position : wanted) {
    places_.push_back(stored_.size());
    if (position < file.shape().columns) {
      stored_.push_back(position);
    } else {
      const std::vector<std::size_t>& inputs =
          file.cell_columns()[position - file.shape().columns].inputs;
      stored_.insert(stored_.end(), inputs.begin(), inputs.end());
    }
  }
  for (std::size_t cell = 0; cell < kMostLearnedCells; ++cell) {
    label_spans_.push_back(append_cell(labels_, cell_label(cell)));
  }
}

std::vector<std::uint8_t> CellAdder::codes_in(const Rows& rows, std::size_t place,
                                              const FeatureColumn& column, UnreadAmounts& unread,
                                              Room& room) const {
  room.codes.resize(stored_.size());
  std::vector<Remembered>& known = room.codes[place];
  known.resize(kRememberedCodes);
  std::vector<std::uint8_t> codes(rows.cells.size() / stored_.size());
  for (std::size_t row = 0; row < codes.size(); ++row) {
    const CellSpan& cell = rows.cells[row * stored_.size() + place];
    const std::string_view raw = rows.raw(cell);
    const auto words = first_words(raw);
    Remembered& slot =
        known[mixed(words[0] + 3 * words[1] + 5 * words[2] + 7 * words[3]) % kRememberedCodes];
    const std::uint64_t differing = (slot.words[0] ^ words[0]) | (slot.words[1] ^ words[1]) |
                                    (slot.words[2] ^ words[2]) | (slot.words[3] ^ words[3]);
    if (slot.code >= 0 && slot.size == cell.size && differing == 0) {
      codes[row] = static_cast<std::uint8_t>(slot.code);
      continue;
    }
    try {
      const auto text = file_.cell_text(raw);
      codes[row] = column.code_of(text);
      if (codes[row] == 0) {
        unread.add(column, text);
      }
    } catch (const InputError& error) {
      file_.refuse_line(rows.line_of(cell),
                        compose("in column {}, {}", in_quotes(column.name), error.message()));
    }
    if (raw.size() <= kLongestRemembered) {
      slot = {words, cell.size, codes[row]};
    }
  }
  return codes;
}

Rows CellAdder::add(std::size_t worker, const Rows& rows) {
  Room& room = rooms_[worker];
  const std::size_t count = rows.cells.size() / stored_.size();
  room.text = labels_;
  room.cells.resize(count * wanted_.size());
  for (std::size_t column = 0; column < wanted_.size(); ++column) {
    if (wanted_[column] < file_.shape().columns) {
      for (std::size_t row = 0; row < count; ++row) {
        room.cells[row * wanted_.size() + column] =
            append_cell(room.text, rows.raw(rows.cells[row * stored_.size() + places_[column]]));
      }
      continue;
    }
    const CellColumn& added = file_.cell_columns()[wanted_[column] - file_.shape().columns];
    const Encoder& encoder = added.learned->encoder;
    CodeColumns codes;
    for (const FeatureColumn& input : encoder.columns) {
      codes.push_back(codes_in(rows, places_[column] + codes.size(), input, *added.unread, room));
    }
    const std::vector<std::uint8_t> cells = cells_of(encoder, codes);
    for (std::size_t row = 0; row < count; ++row) {
      room.cells[row * wanted_.size() + column] = label_spans_[cells[row]];
    }
  }
  const std::size_t size = room.text.size();
  room.text.append(kTextPadding, '\0');
  return {rows.chunk,      std::string_view(room.text).substr(0, size),
          rows.first_line, room.cells,
          wanted_.size(),  &rows,
          stored_.size()};
}

}  // namespace leakbound
