#include "store/codebook.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>
#include <tuple>

#include "base/message.h"
#include "base/text.h"
#include "certify/information.h"
#include "certify/joint.h"
#include "certify/validate.h"
#include "leakbound/error.h"
#include "model/columns.h"
#include "table/read/open_table.h"

namespace leakbound {
namespace {

/// The released columns that name an output. A group's code is enough; its labels would be repeated
/// for each value that they list.
Columns naming_columns(const MechanismSpec& spec) {
  const std::set<Cells> outputs(spec.outputs.begin(), spec.outputs.end());
  std::set<std::string> codes;
  for (const Cells& output : outputs) {
    codes.insert(output.front());
  }
  const bool has_codes =
      !has_column(spec.useful, spec.columns[0]) && codes.size() == outputs.size();
  return has_codes ? Columns{spec.columns[0]} : spec.columns;
}

bool reads_secret(const MechanismSpec& spec) {
  return spec.reads.size() > spec.useful.size() + spec.keep.size();
}

/// A kernel row's share in the two probabilities of an entry.
struct RowMass {
  mpz_class on_table;
  /// What it counts for among the rows with its input, which differ only in the secret.
  mpz_class within_input;
};

Codebook make_codebook(const MechanismSpec& spec, const Columns& inputs,
                       const std::vector<RowMass>& masses) {
  Codebook book{spec.keep, naming_columns(spec), spec.useful, inputs};
  const auto naming = find_columns(spec.columns, book.columns);
  const auto kept_at = find_columns(spec.reads, spec.keep);
  const auto input_at = find_columns(spec.reads, inputs);
  // Outputs that read alike are one, and keep the place of the first.
  std::map<Cells, std::size_t> first_listed;
  for (std::size_t u = 0; u < spec.outputs.size(); ++u) {
    first_listed.try_emplace(spec.outputs[u], u);
  }

  std::map<std::tuple<Cells, std::size_t, Cells>, RowMass> entries;
  std::map<std::pair<Cells, std::size_t>, mpz_class> output_totals;
  std::map<std::pair<Cells, Cells>, mpz_class> input_totals;
  for (std::size_t x = 0; x < spec.kernel.size(); ++x) {
    const KernelRow& row = spec.kernel[x];
    const Cells kept = pick(row.input, kept_at);
    const Cells input = pick(row.input, input_at);
    for (std::size_t i = 0; i < row.outputs.size() && sgn(masses[x].within_input) > 0; ++i) {
      const std::size_t u = first_listed.at(spec.outputs[row.outputs[i]]);
      const auto weight = static_cast<unsigned long>(row.weights[i]);
      RowMass& entry = entries[{kept, u, input}];
      entry.on_table += masses[x].on_table * weight;
      entry.within_input += masses[x].within_input * weight;
      output_totals[{kept, u}] += masses[x].on_table * weight;
      input_totals[{kept, input}] += masses[x].within_input * weight;
    }
  }
  for (const auto& [key, mass] : entries) {
    const auto& [kept, u, input] = key;
    book.entries.push_back(
        {kept, pick(spec.outputs[u], naming), input,
         sgn(mass.on_table) == 0 ? 0
                                 : certify::nearest_ratio(mass.on_table, output_totals[{kept, u}]),
         certify::nearest_ratio(mass.within_input, input_totals[{kept, input}])});
  }
  return book;
}

/// The table's columns keep their names, and the others give way.
Columns codebook_header(const Codebook& book) {
  Columns header = book.keep;
  for (const std::string& name : book.columns) {
    header.push_back(has_column(book.useful, name)
                         ? unused_name(std::string(codebook_format::kReleasedPrefix) + name,
                                       union_of({header, book.columns, book.useful}))
                         : name);
  }
  header.insert(header.end(), book.useful.begin(), book.useful.end());
  for (const std::string_view name : codebook_format::kLastColumns) {
    header.push_back(unused_name(std::string(name), header));
  }
  return header;
}

std::string roles_of(const Codebook& book) {
  std::vector roles(book.keep.size(), codebook_format::kKept);
  roles.insert(roles.end(), book.columns.size(), codebook_format::kReleased);
  roles.insert(roles.end(), book.useful.size(), codebook_format::kTrue);
  return fmt::format("{}", fmt::join(roles, " "));
}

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

void refuse_codebook_of_learned(const MechanismSpec& spec) {
  if (spec.learned) {
    throw InputError(
        "a learned mechanism has no codebook, and no frequencies can be recovered from its "
        "release: its groups stand for predictions of the target, and not for values of the useful "
        "columns");
  }
}

}  // namespace

Codebook codebook_of(const MechanismSpec& spec) {
  validate_spec(spec);
  refuse_codebook_of_learned(spec);
  return make_codebook(spec, union_of({spec.useful, reads_secret(spec) ? spec.secret : Columns{}}),
                       std::vector(spec.kernel.size(), RowMass{0, 1}));
}

Codebook codebook_of(const Mechanism& mechanism) {
  const MechanismSpec& spec = mechanism.spec();
  refuse_codebook_of_learned(spec);
  const Counts counts = recode(mechanism.counts(), spec.coding);
  const auto joint = certify::make_joint(counts, spec.secret, spec.useful, spec.reads, {});
  std::vector<RowMass> masses;
  masses.reserve(spec.kernel.size());
  for (const KernelRow& row : spec.kernel) {
    mpz_class mass;
    if (const auto x = joint.input_values.find(row.input)) {
      for (const certify::Mass& secret : joint.inputs[*x].secrets) {
        mass += secret.amount;
      }
    }
    masses.push_back({mass, reads_secret(spec) ? mass : 1});
  }
  Codebook book = make_codebook(spec, spec.useful, masses);
  book.depends_on_table = reads_secret(spec);
  return book;
}

TextTable codebook_table(const Mechanism& mechanism) {
  const Codebook book = codebook_of(mechanism);
  const std::string roles = roles_of(book);
  TextTable table{codebook_header(book)};
  table.kinds.resize(table.columns.size() - codebook_format::kLastColumns.size(), CellKind::kText);
  table.kinds.insert(table.kinds.end(),
                     {CellKind::kReal, CellKind::kReal, CellKind::kText, CellKind::kText});
  for (const CodebookEntry& entry : book.entries) {
    Cells& row = table.rows.emplace_back(entry.kept);
    row.insert(row.end(), entry.output.begin(), entry.output.end());
    row.insert(row.end(), entry.input.begin(), entry.input.end());
    row.insert(row.end(),
               {fmt::format("{}", entry.probability), fmt::format("{}", entry.release_probability),
                book.depends_on_table ? "observed" : "hidden", roles});
  }
  return table;
}

void Mechanism::save_codebook(const std::filesystem::path& path) const {
  stage_csv(codebook_table(*this), path, Readers::kOwnerOnly).commit();
}

Codebook read_codebook(const std::filesystem::path& path) {
  return read_codebook_table({.path = path});
}

Codebook read_codebook_table(Table table) {
  table.exact_text = true;
  table.allow_rows_in_cells = true;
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
