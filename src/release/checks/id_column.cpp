#include "release/checks/id_column.h"

#include <sodium.h>

#include <algorithm>

#include "base/cell_text.h"
#include "leakbound/error.h"

namespace leakbound {
namespace {

static_assert(sizeof(Tag) == crypto_shorthash_siphashx24_BYTES);
static_assert(sizeof(RandomKey::bytes) >= crypto_shorthash_siphashx24_KEYBYTES);

std::string read_id(const OpenTable& file, std::string_view raw) {
  std::string id = file.cell_text(raw);
  if (trimmed(id).empty()) {
    throw InputError("the id is empty; give every row an id of its own");
  }
  return id;
}

bool is_decimal_id(std::string_view id) {
  // A program writes a number with one of these marks, or a decimal zero as 0E-10. An id such as
  // 12e4 is more likely to be hexadecimal.
  const auto is_mark = [](char c) { return c == '.' || c == ',' || c == '+'; };
  if (std::ranges::none_of(id, is_mark) && !id.starts_with("0E-")) {
    return false;
  }
  // A plus before the digits is that of a telephone number.
  const auto number = id.starts_with('+') ? std::nullopt : standard_number(trimmed(id));
  return number ? number->find('.') == std::string::npos : is_grouped(id, ',');
}

}  // namespace

Rows take_ids(const OpenTable& file, const Rows& rows, std::size_t width, std::size_t id_position,
              std::vector<std::string>& ids, std::vector<CellSpan>& others) {
  ids.clear();
  others.clear();
  for (std::size_t first = 0; first < rows.cells.size(); first += width) {
    const auto row = rows.cells.subspan(first, width);
    others.insert(others.end(), row.begin(), row.end() - 1);
    try {
      ids.push_back(read_id(file, rows.raw(row.back())));
    } catch (const InputError& error) {
      file.refuse_line(rows.line_of(row.back()),
                       compose("in column {}, {}", in_quotes(file.layout().columns[id_position]),
                               error.message()));
    }
  }
  Rows rest = rows;
  rest.cells = others;
  rest.made_width = rows.made_width > 0 ? width - 1 : 0;
  return rest;
}

void notice_decimal_ids(const OpenTable& file, const std::vector<std::string>& ids) {
  if (!file.findings().decimal_ids && std::ranges::any_of(ids, is_decimal_id)) {
    file.findings().decimal_ids = true;
  }
}

void RepeatedIds::tag(const std::vector<std::string>& ids, std::vector<Tag>& tags) const {
  tags.resize(ids.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    crypto_shorthash_siphashx24(reinterpret_cast<unsigned char*>(tags[row].data()),
                                reinterpret_cast<const unsigned char*>(ids[row].data()),
                                ids[row].size(), key_.bytes.data());
  }
}

void RepeatedIds::add(const std::vector<Tag>& tags) {
  for (const Tag& tag : tags) {
    tags_.add(tag);
  }
}

std::uint64_t RepeatedIds::count() {
  std::uint64_t repeats = 0;
  std::optional<Tag> previous;
  tags_.drain([&](const Tag& tag, std::string_view /*text*/) {
    repeats += previous == tag ? 1 : 0;
    previous = tag;
  });
  return repeats;
}

}  // namespace leakbound
