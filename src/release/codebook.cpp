#include <fmt/core.h>

#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include "certify/arithmetic.h"
#include "certify/channel.h"
#include "certify/joint.h"
#include "leakbound/mechanism.h"
#include "release/staging.h"
#include "table/columns.h"
#include "table/csv_writer.h"

namespace leakbound {
namespace {

/// The positions of the released cells that name an output. A group's code is enough; its labels
/// would be repeated for each value that they list.
std::vector<std::size_t> naming_positions(const MechanismSpec& spec, std::size_t distinct_outputs) {
  certify::Alphabet codes({0});
  for (const Cells& output : spec.outputs) {
    codes.add(output);
  }
  const bool has_codes =
      !has_column(spec.useful, spec.columns[0]) && codes.size() == distinct_outputs;
  std::vector<std::size_t> positions(has_codes ? 1 : spec.columns.size());
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

/// The useful columns keep their names, and the others give way.
Columns codebook_header(const Columns& released, const Columns& useful) {
  Columns header;
  for (const std::string& name : released) {
    header.push_back(has_column(useful, name)
                         ? unused_name("released_" + name, union_of({header, released, useful}))
                         : name);
  }
  header.insert(header.end(), useful.begin(), useful.end());
  header.push_back(unused_name("probability", header));
  return header;
}

/// The mass that each useful value sends to one output.
std::map<Cells, mpz_class> origins(const certify::Joint& joint,
                                   const std::vector<certify::Arc>& arcs) {
  std::map<Cells, mpz_class> masses;
  for (const certify::Arc& arc : arcs) {
    const certify::Input& input = joint.inputs[arc.input];
    mpz_class& mass = masses[joint.useful_values.tuple(input.useful)];
    for (const certify::Mass& secret : input.secrets) {
      mpz_addmul_ui(mass.get_mpz_t(), secret.amount.get_mpz_t(), arc.weight);
    }
  }
  return masses;
}

}  // namespace

OutputFile stage_codebook(const Mechanism& mechanism, const std::filesystem::path& path) {
  const MechanismSpec& spec = mechanism.spec();
  const auto joint =
      certify::make_joint(mechanism.counts(), spec.secret, spec.useful, spec.reads, {});
  const certify::Channel channel = make_channel(joint, spec);
  const std::vector<std::size_t> naming = naming_positions(spec, channel.arcs.size());

  CsvWriter writer(path, codebook_header(pick(spec.columns, naming), spec.useful),
                   Readers::kOwnerOnly);
  std::vector<bool> written(channel.arcs.size());
  for (std::size_t listed = 0; listed < spec.outputs.size(); ++listed) {
    const std::uint32_t u = channel.distinct[listed];
    if (written[u]) {
      continue;
    }
    written[u] = true;
    const std::map<Cells, mpz_class> masses = origins(joint, channel.arcs[u]);
    mpz_class total;
    for (const auto& [useful, mass] : masses) {
      total += mass;
    }
    for (const auto& [useful, mass] : masses) {
      Cells row = pick(spec.outputs[listed], naming);
      row.insert(row.end(), useful.begin(), useful.end());
      row.push_back(fmt::format("{}", certify::nearest_ratio(mass, total)));
      writer.write_row(row);
    }
  }
  writer.file().finish();
  return std::move(writer.file());
}

void Mechanism::save_codebook(const std::filesystem::path& path) const {
  stage_codebook(*this, path).commit();
}

}  // namespace leakbound
