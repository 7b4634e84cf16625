
#include <algorithm>
#include <charconv>
#include <sstream>
#include <string>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "leakbound/estimate.h"
#include "leakbound/table.h"
#include "store/codebook_format.h"
#include "store/codebook_table.h"
#include "table/read/open_table.h"

namespace leakbound {
namespace {

using codebook_format::kLastColumns;

[[noreturn]] void refuse(const OpenTable& file, const std::string& reason) {
  file.refuse(message("not-a-codebook", "is not a codebook: {}. Write one with release {}", reason,
                      option("codebook")));
}

/// Whether `name` is `stem`, or what unused_name() makes of it.
bool is_named(std::string_view name, std::string_view stem) {
  if (!name.starts_with(stem)) {
    return false;
  }
  name.remove_prefix(stem.size());
  return name.empty() || (name.size() > 1 && name.front() == '_' &&
                          name.find_first_not_of("0123456789", 1) == std::string_view::npos);
}

/// The name that an output's column has in the released file.
std::string released_name(const std::string& name, const Columns& useful) {
  const std::string* longest = nullptr;
  for (const std::string& column : useful) {
    if (is_named(name, std::string(codebook_format::kReleasedPrefix) + column) &&
        (longest == nullptr || column.size() > longest->size())) {
      longest = &column;
    }
  }
  return longest != nullptr ? *longest : name;
}

double read_probability(const OpenTable& file, const std::string& cell) {
  double value = -1;
  const auto [end, error] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (error == std::errc() && end == cell.data() + cell.size() && value >= 0 && value <= 1) {
    return value;
  }
  refuse(file, in_quotes(cell) + " is not a probability");
}

std::vector<std::string> read_roles(const OpenTable& file, const std::string& cell) {
  std::vector<std::string> roles;
  std::istringstream words(cell);
  for (std::string word; words >> word;) {
    roles.push_back(word);
  }
  const auto times = [&](std::string_view role) { return std::ranges::count(roles, role); };
  const auto released = times(codebook_format::kReleased);
  const auto useful = times(codebook_format::kTrue);
  if (roles.size() + kLastColumns.size() != file.layout().columns.size() || released == 0 ||
      useful == 0 || times(codebook_format::kKept) + released + useful != std::ssize(roles)) {
    refuse(file, "the roles " + in_quotes(cell) + " do not fit its columns");
  }
  return roles;
}

Cells in_role(const Cells& row, const std::vector<std::string>& roles, std::string_view role) {
  Cells cells;
  for (std::size_t c = 0; c < roles.size(); ++c) {
    if (roles[c] == role) {
      cells.push_back(row[c]);
    }
  }
  return cells;
}

}  // namespace

Codebook read_codebook(const std::filesystem::path& path) {
  return read_codebook_table({.path = path});
}

Codebook read_codebook_table(Table table) {
  table.exact_text = true;
  table.spellings = Lookalikes::kKeep;
  table.numbers = Lookalikes::kKeep;
  const OpenTable file(std::move(table));
  const Columns& header = file.layout().columns;
  if (header.size() < kLastColumns.size() ||
      !std::equal(header.end() - kLastColumns.size(), header.end(), kLastColumns.begin(),
                  is_named)) {
    refuse(file, "its last columns must be probability, release_probability, access and roles");
  }
  const Counts rows = count(file.table(), header);
  const Cells& first = rows.begin()->first;
  const std::vector<std::string> roles = read_roles(file, first.back());
  const std::size_t last = roles.size();
  const std::string& access = first[last + 2];
  if (access != "hidden" && access != "observed") {
    refuse(file, "its access is " + in_quotes(access) + ", not hidden or observed");
  }

  const Columns useful = in_role(header, roles, codebook_format::kTrue);
  Codebook book{
      in_role(header, roles, codebook_format::kKept), {}, useful, useful, access == "observed"};
  for (const std::string& name : in_role(header, roles, codebook_format::kReleased)) {
    book.columns.push_back(released_name(name, useful));
  }
  for (const auto& [row, times] : rows) {
    if (row[last + 2] != access || row.back() != first.back()) {
      refuse(file, "its rows differ in access or roles");
    }
    if (times != Weight(1)) {
      refuse(file, "it repeats the row " + describe_cells(row));
    }
    book.entries.push_back({in_role(row, roles, codebook_format::kKept),
                            in_role(row, roles, codebook_format::kReleased),
                            in_role(row, roles, codebook_format::kTrue),
                            read_probability(file, row[last]),
                            read_probability(file, row[last + 1])});
  }
  return book;
}

}  // namespace leakbound
