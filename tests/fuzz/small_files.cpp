// Codebooks, keys and their records, matrices and cost tables.

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <set>

#include "app/options/cost_table.h"
#include "base/text.h"
#include "fuzz/target.h"
#include "leakbound/key.h"
#include "leakbound/matrix.h"
#include "store/codebook.h"
#include "store/secret_key.h"

namespace leakbound::fuzz {
namespace {

Table table_of(std::string_view text) {
  return {.path = scratch_file("small.csv", text), .threads = 1};
}

bool check_codebook(std::string_view input) {
  const auto book = unless_refused([&] { return read_codebook_table(table_of(input)); });
  if (!book) {
    return false;
  }
  require(!book->columns.empty() && !book->useful.empty() && !book->entries.empty(),
          "a codebook has outputs, inputs and entries");
  for (const CodebookEntry& entry : book->entries) {
    require(entry.kept.size() == book->keep.size() && entry.output.size() == book->columns.size() &&
                entry.input.size() == book->inputs.size(),
            "an entry has a cell for each column");
    for (const double probability : {entry.probability, entry.release_probability}) {
      require(probability >= 0 && probability <= 1, "a probability is from 0 to 1");
    }
  }
  return true;
}

bool mentions(const std::vector<std::string>& warnings, std::string_view part) {
  return std::ranges::any_of(
      warnings, [&](const std::string& text) { return text.find(part) != std::string::npos; });
}

/// The input is both the key and what its record holds beforehand.
bool check_key(std::string_view input) {
  const auto path = scratch_file("key", input);
  const auto digest = unless_refused([&] { return SecretKey(path).digest(); });
  require(digest.has_value() == (input.size() >= kFewestKeyBytes), "only a short key is refused");
  if (!digest) {
    return false;
  }
  Digest expected{};
  crypto_generichash_blake2b(expected.data(), expected.size(),
                             reinterpret_cast<const unsigned char*>(input.data()), input.size(),
                             nullptr, 0);
  require(*digest == expected, "every byte of a key counts");

  const SecretKey key(path);
  const auto record = scratch_file("key.used", input);
  if (mentions(spell_each(record_use(key, Digest{1})), "could not be noted")) {
    require_equal(contents(record), input, "a file that is no record is left alone");
    return false;
  }
  require(contents(record).starts_with(input), "a record loses nothing");
  require(record_use(key, Digest{1}).empty(), "the same mechanism gets no warning");
  require(mentions(spell_each(record_use(key, Digest{2})), "another mechanism"),
          "a second one does");
  return true;
}

/// With every label given, and so nothing to guess.
std::string labelled_matrix(const Counts& counts) {
  std::set<std::string> columns;
  std::map<std::string, std::map<std::string, Weight>> rows;
  for (const auto& [cells, weight] : counts) {
    columns.insert(cells[1]);
    rows[cells[0]][cells[1]] = weight;
  }
  std::string text = "S";
  for (const std::string& column : columns) {
    text += '\t' + csv_quoted(column);
  }
  for (auto& [label, row] : rows) {
    text += '\n' + csv_quoted(label);
    for (const std::string& column : columns) {
      text += '\t' + row[column].to_string();
    }
  }
  return text;
}

bool check_matrix(std::string_view input) {
  const auto path = scratch_file("matrix", input);
  const auto of_two = unless_refused([&] { return read_matrix(path, {"S", "T"}); });
  const auto counts = unless_refused([&] { return read_matrix(path); });
  for (const auto& read : {of_two, counts}) {
    require(!read || (read->size() > 0 && is_utf8(listing(*read))), "a matrix has UTF-8 labels");
  }
  if (counts) {
    require_equal(listing(read_matrix(scratch_file("matrix", labelled_matrix(*counts)))),
                  listing(*counts), "a matrix is read back");
  }
  return counts || of_two;
}

bool check_costs(std::string_view input) {
  Choices choices(input);
  const Columns useful = choices.flag() ? Columns{"y", "z"} : Columns{"y"};
  const auto costs =
      unless_refused([&] { return app::read_costs(table_of(choices.rest()), useful); });
  if (!costs) {
    return false;
  }
  std::string text = useful.size() == 1 ? "from,to,cost" : "from_y,from_z,to_y,to_z,cost";
  for (const auto& [move, cost] : *costs) {
    require(cost >= 0 && move.first.size() == useful.size() && move.second.size() == useful.size(),
            "a move has its cells, and a cost of 0 or more");
    text += '\n';
    for (const Cells& side : {move.first, move.second}) {
      for (const std::string& cell : side) {
        text += csv_quoted(cell) + ',';
      }
    }
    text += fmt::format("{}", cost);
  }
  Table written = table_of(text);
  written.separator = ',';
  written.skip_lines = 0;
  require(app::read_costs(written, useful) == *costs, "costs are read back");
  return true;
}

}  // namespace

Target codebook_target() {
  return {"codebook",
          check_codebook,
          {"released_y,y,probability,release_probability,access,roles\n"
           "a,a,0.75,1,hidden,released true\na,b,0.25,5e-1,hidden,released true\n",
           "k,group,y,probability,probability_2,release_probability,access,roles\n"
           "m,1,a,x,1,1,observed,kept released true true\n"},
          {"kept ", "released ", "true ", "released_", "_2", "nan", "inf", "-0", "1e-400"}};
}

Target key_target() {
  const std::string line = "leakbound-key-use " + std::string(32, 'a') + ' ' + std::string(32, 'b');
  return {
      "key", check_key, {line + '\n', line + '\n' + line + '\n'}, {"leakbound-key-use ", "\r\n"}};
}

Target matrix_target() {
  return {"matrix",
          check_matrix,
          {"0.1 0.2\n0.3 4e-1\n", "# a note\n,a,\"b, c\"\r\nx,1,2\r\ny,3,0\r\n",
           "S;1;2\n1;0,5;2\n2;3;4", "\xef\xbb\xbfS\tT\ta\tb\nx\tu\t1\t2\nx\tv\t3\t4\n",
           "a b\nx 1 2\ny 3 4\n"},
          {"\r\n", "\"\"", "# ", "nan", "1/2"}};
}

Target costs_target() {
  return {"costs",
          check_costs,
          {"0from,to,cost\na,b,1.5\nb,a,forbidden\n", "0cost;from_y;to_y\n+2e3;a;\"b\"\n",
           "1from_y,from_z,to_y,to_z,cost\na,1,b,2,inf\n"},
          {"inf", "nan", "-0", "1e999", "forbidden"}};
}

}  // namespace leakbound::fuzz
