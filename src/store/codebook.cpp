#include <fmt/format.h>

#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "certify/arithmetic.h"
#include "certify/joint.h"
#include "certify/validate.h"
#include "leakbound/estimate.h"
#include "model/columns.h"
#include "store/codebook_format.h"
#include "store/codebook_table.h"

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

}  // namespace

Codebook codebook_of(const MechanismSpec& spec) {
  validate_spec(spec);
  return make_codebook(spec, union_of({spec.useful, reads_secret(spec) ? spec.secret : Columns{}}),
                       std::vector(spec.kernel.size(), RowMass{0, 1}));
}

Codebook codebook_of(const Mechanism& mechanism) {
  const MechanismSpec& spec = mechanism.spec();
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

}  // namespace leakbound
