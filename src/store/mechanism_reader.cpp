#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/file_error.h"
#include "base/json_field.h"
#include "base/message.h"
#include "base/text.h"
#include "certify/validate.h"
#include "coding/rules.h"
#include "leakbound/error.h"
#include "leakbound/mechanism.h"
#include "model/columns.h"
#include "model/several_bounds.h"
#include "store/coding_json.h"
#include "store/encoder_json.h"
#include "store/mechanism_format.h"
#include "store/strict_json.h"

namespace leakbound {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kPieceBytes = std::size_t{64} << 10U;

/// One of the long arrays, read an element at a time. A fault in it waits for take(), since the
/// format and the version must be checked first.
template <typename Row>
class RowList {
 public:
  RowList(std::string name, Row (*read)(const JsonField&)) : name_(std::move(name)), read_(read) {}

  void operator()(const Json& element) {
    try {
      if (!fault_) {
        rows_.push_back(read_(JsonField(element, fmt::format("{}[{}]", name_, rows_.size()))));
      }
    } catch (const InputError& error) {
      fault_ = error.what();
    }
  }

  /// `field` is what is left of the array in the document.
  std::vector<Row> take(const JsonField& field) {
    field.require_array();
    if (fault_) {
      throw InputError(*fault_);
    }
    return std::move(rows_);
  }

 private:
  std::string name_;
  Row (*read_)(const JsonField&);
  std::vector<Row> rows_;
  std::optional<std::string> fault_;
};

Cells read_output(const JsonField& field) { return field.texts(); }

KernelRow read_kernel_row(const JsonField& field) {
  return {field["input"].texts(), field["outputs"].wholes<std::uint32_t>(),
          field["weights"].wholes<std::uint64_t>()};
}

std::pair<Cells, Weight> read_count(const JsonField& field) {
  return {field["cells"].texts(), Weight::parse(field["count"].text())};
}

struct RowLists {
  RowList<Cells> outputs{"outputs", read_output};
  RowList<KernelRow> kernel{"kernel", read_kernel_row};
  RowList<std::pair<Cells, Weight>> counts{"certificate.counts", read_count};
  RowList<std::pair<Cells, Weight>> learned_from{"learned_from.counts", read_count};
};

/// Comes first, since nothing else in a newer file can be trusted to mean what it means here.
std::uint64_t check_format(const Json& document) {
  const auto format = document.find("format");
  if (format == document.end() || !format->is_string() ||
      format->get_ref<const std::string&>() != kMechanismFormat) {
    throw InputError(fmt::format("its format is not \"{}\"", kMechanismFormat));
  }
  const auto version = JsonField(document, "")["version"].whole<std::uint64_t>();
  if (version != kMechanismVersion && version != kNewestMechanismVersion) {
    throw InputError(fmt::format(
        "it has format version {}, and this leakbound reads version {} and version {}{}", version,
        kMechanismVersion, kNewestMechanismVersion,
        version > kNewestMechanismVersion ? "; use a newer leakbound" : ""));
  }
  return version;
}

Criterion read_criterion(const JsonField& field) {
  Criterion criterion{.name = field["name"].text(), .epsilon = field["epsilon"].number()};
  for (const auto& [key, value] : field.object()) {
    if (key == "epsilon_lower") {
      criterion.epsilon_lower = field[key].number();
    } else if (key == "epsilon_upper") {
      criterion.epsilon_upper = field[key].number();
    } else if (key == "alpha") {
      criterion.alpha = field[key].number();
    } else if (key == "max_outputs") {
      criterion.max_outputs = field[key].whole<std::size_t>();
    } else if (key == "epsilon_of") {
      for (const auto& [column, own] : field[key].object()) {
        criterion.epsilon_of[column] = field[key][column].number();
      }
    } else if (key != "name" && key != "epsilon") {
      // Passing over it would vouch for a claim that was never checked.
      throw InputError(fmt::format("criterion has the unknown field {}", in_quotes(key)));
    }
  }
  return criterion;
}

Counts read_counts(const JsonField& root, const std::string& key, const Columns& needed,
                   RowList<std::pair<Cells, Weight>>& rows) {
  const Columns columns = root[key]["columns"].texts();
  for (const std::string& name : needed) {
    if (!has_column(columns, name)) {
      throw InputError(fmt::format("{}.columns lacks {}", key, in_quotes(name)));
    }
  }
  Counts counts(columns);
  for (auto& row : rows.take(root[key]["counts"])) {
    const Cells cells = std::move(row.first);
    if (cells.size() != columns.size()) {
      throw InputError(fmt::format("the count of {} has {} cells, but {}.columns names {}",
                                   describe_cells(cells), cells.size(), key, columns.size()));
    }
    const std::size_t before = counts.size();
    counts.add(cells, row.second);
    if (counts.size() == before) {
      throw InputError(
          fmt::format("the count of {} is zero or is given twice", describe_cells(cells)));
    }
  }
  if (counts.size() == 0) {
    throw InputError(key + ".counts is empty");
  }
  return counts;
}

/// In the file the useful columns are the encoder's, and in the spec they become its cells.
void read_learned(const JsonField& root, RowLists& lists, MechanismSpec& spec) {
  Encoder encoder = read_encoder(root["encoder"]);
  const std::string cell_column = cell_column_of(encoder);
  if (spec.useful != encoder.names() || !has_column(spec.reads, cell_column)) {
    throw InputError("its encoder is not the one that its kernel was certified for");
  }
  spec.useful = {cell_column};
  Counts whole = read_counts(root, "learned_from", union_of({spec.secret, spec.useful, spec.given}),
                             lists.learned_from);
  if (!counts_rows(whole)) {
    throw InputError("learned_from.counts must be whole numbers");
  }
  spec.learned = {std::make_shared<const detail::Learned>(
      detail::Learned{std::move(encoder), cell_column, std::move(whole)})};
}

MechanismSpec read_earlier(const JsonField& field) {
  MechanismSpec spec;
  spec.secret = field["secret"].texts();
  spec.useful = field["useful"].texts();
  spec.keep = field["keep"].texts();
  spec.reads = field["reads"].texts();
  spec.columns = field["columns"].texts();
  spec.outputs = field["outputs"].list(read_output);
  spec.kernel = field["kernel"].list(read_kernel_row);
  return spec;
}

/// A release of version 1 passed over these fields, so only in version 2 do they mean anything.
void read_several_bounds(const JsonField& root, MechanismSpec& spec) {
  spec.given = root.has("given") ? root["given"].texts() : Columns();
  spec.separately = root.has("separately") && root["separately"].truth();
  if (root.has("after")) {
    spec.after = root["after"].list(read_earlier);
  }
}

MechanismSpec read_spec(const JsonField& root, std::uint64_t version, RowLists& lists) {
  MechanismSpec spec;
  spec.secret = root["secret"].texts();
  spec.useful = root["useful"].texts();
  const auto columns_if_any = [&](const std::string& key) {
    return root.has(key) ? root[key].texts() : Columns{};
  };
  spec.keep = columns_if_any("keep");
  spec.target = columns_if_any("target");
  spec.priority = columns_if_any("priority");
  if (root.has("method")) {
    spec.method = root["method"].text();
  }
  if (root.has("survey_weight")) {
    spec.survey_weight = root["survey_weight"].text();
  }
  if (root.has("confidence")) {
    spec.confidence = root["confidence"].number();
  }
  if (root.has("coding")) {
    spec.coding = read_coding(root["coding"]);
  }
  spec.criterion = read_criterion(root["criterion"]);
  spec.reads = root["reads"].texts();
  spec.columns = root["columns"].texts();
  spec.outputs = lists.outputs.take(root["outputs"]);
  spec.kernel = lists.kernel.take(root["kernel"]);
  if (version == kNewestMechanismVersion) {
    read_several_bounds(root, spec);
    if (root.has("encoder") || !has_several_bounds(spec)) {
      read_learned(root, lists, spec);
    }
  }
  validate_spec(spec);
  return spec;
}

MechanismFile read_pieces(const TextPieces& pieces) {
  RowLists lists;
  const StrictJson document(pieces, {{{"outputs"}, std::ref(lists.outputs)},
                                     {{"kernel"}, std::ref(lists.kernel)},
                                     {{"certificate", "counts"}, std::ref(lists.counts)},
                                     {{"learned_from", "counts"}, std::ref(lists.learned_from)}});
  const std::uint64_t version = check_format(document.root());
  const JsonField root(document.root(), "");
  MechanismFile file{read_spec(root, version, lists), std::nullopt};
  // Another tool may keep a certificate of its own, which is of no use without the counts. A
  // learned mechanism must have them, since no later table is known to have been held out.
  if (file.spec.learned ||
      (root.has("certificate") && document.root().at("certificate").contains("counts"))) {
    file.counts = read_counts(root, "certificate", audited_columns(file.spec), lists.counts);
  }
  return file;
}

MechanismFile read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    const int code = errno;
    refuse_name(code, std::generic_category().message(code));
  }
  std::error_code error;
  if (std::filesystem::is_directory(path, error)) {
    throw InputError("it is a folder");
  }
  if (const std::uintmax_t size = std::filesystem::file_size(path, error); !error) {
    check_json_size(size);
  }
  std::string piece(kPieceBytes, '\0');
  return read_pieces([&] {
    const std::streamsize count = file.rdbuf()->sgetn(piece.data(), std::ssize(piece));
    return std::string_view(piece.data(), static_cast<std::size_t>(count));
  });
}

template <typename Read>
MechanismFile naming(std::string_view name, Read read) {
  const auto in_context = [&](const Message& cause) {
    return compose("cannot use {}: {}", name, cause);
  };
  try {
    return read();
  } catch (const InputError& error) {
    refuse_as(error, in_context(error.message()));
  } catch (const std::ios_base::failure& error) {
    throw Error(in_context(error.code().message()));
  }
}

}  // namespace

MechanismFile read_mechanism_file(const std::filesystem::path& path) {
  return naming("the mechanism file " + in_quotes(path.native()), [&] { return read_file(path); });
}

MechanismFile parse_mechanism(std::string_view text, std::string_view name) {
  return naming(name, [&] { return read_pieces([&] { return std::exchange(text, {}); }); });
}

Mechanism Mechanism::load(const std::filesystem::path& path) {
  MechanismFile file = read_mechanism_file(path);
  if (!file.counts) {
    throw InputError(
        fmt::format("the mechanism file {} stores no counts, so it must be certified on a table",
                    in_quotes(path.native())));
  }
  return certify(*file.counts, std::move(file.spec));
}

}  // namespace leakbound
