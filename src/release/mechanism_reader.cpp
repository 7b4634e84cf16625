#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <limits>
#include <nlohmann/json.hpp>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "base/text.h"
#include "certify/validate.h"
#include "leakbound/error.h"
#include "leakbound/mechanism.h"
#include "release/mechanism_format.h"
#include "table/columns.h"

namespace leakbound {
namespace {

using Json = nlohmann::json;

/// Builds a document as the library's own parser would, but refuses a repeated key, which two
/// readers might settle differently, and nesting that no mechanism needs.
class StrictBuilder final : public nlohmann::json_sax<Json> {
 public:
  explicit StrictBuilder(Json& document) : next_member_(&document) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { throw InputError("it holds binary data"); }
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    if (open_.back()->contains(name)) {
      throw InputError(fmt::format("the key {} appears twice in one object", in_quotes(name)));
    }
    next_member_ = &(*open_.back())[name];
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library starts with its own error code, and may end by quoting any amount of the file.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    cause = cause.substr(0, std::min(cause.find("; last read"), kLongestCause));
    throw InputError("it is not complete, valid JSON: " + printable(cause));
  }

 private:
  static constexpr std::size_t kDeepest = 32;
  static constexpr std::size_t kLongestCause = 200;

  Json& place(Json value) {
    if (!open_.empty() && open_.back()->is_array()) {
      return open_.back()->emplace_back(std::move(value));
    }
    return *next_member_ = std::move(value);
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  bool open(Json container) {
    if (open_.size() == kDeepest) {
      throw InputError(fmt::format("it is nested more than {} levels deep", kDeepest));
    }
    open_.push_back(&place(std::move(container)));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json* next_member_;
  std::vector<Json*> open_;
};

/// A value and where it lies in the file, so that a message can name it.
class Field {
 public:
  Field(const Json& value, std::string name) : value_(value), name_(std::move(name)) {}

  [[nodiscard]] bool has(const std::string& key) const { return object().contains(key); }

  Field operator[](const std::string& key) const {
    const std::string name = name_.empty() ? key : name_ + '.' + key;
    if (!has(key)) {
      throw InputError(name + " is missing");
    }
    return {object().at(key), name};
  }

  [[nodiscard]] const Json::object_t& object() const {
    require(value_.is_object(), "an object");
    return value_.get_ref<const Json::object_t&>();
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    require(value_.is_array(), "an array");
    for (std::size_t i = 0; i < value_.size(); ++i) {
      visit(Field(value_[i], name_ + '[' + std::to_string(i) + ']'));
    }
  }

  [[nodiscard]] const std::string& text() const {
    require(value_.is_string(), "a string");
    return value_.get_ref<const std::string&>();
  }

  [[nodiscard]] std::vector<std::string> texts() const {
    std::vector<std::string> result;
    for_each([&](const Field& element) { result.push_back(element.text()); });
    return result;
  }

  [[nodiscard]] double number() const {
    require(value_.is_number(), "a number");
    return value_.get<double>();
  }

  template <typename Whole>
  [[nodiscard]] Whole whole() const {
    require(value_.is_number_unsigned(),
            "a whole number below 2^64, written without a sign, a point or an exponent");
    require(value_.get<std::uint64_t>() <= std::numeric_limits<Whole>::max(), "smaller");
    return value_.get<Whole>();
  }

  template <typename Whole>
  [[nodiscard]] std::vector<Whole> wholes() const {
    std::vector<Whole> result;
    for_each([&](const Field& element) { result.push_back(element.whole<Whole>()); });
    return result;
  }

 private:
  void require(bool met, std::string_view rule) const {
    if (!met) {
      throw InputError(fmt::format("{} is {}; it must be {}", name_, shown(), rule));
    }
  }

  [[nodiscard]] std::string shown() const {
    if (value_.is_structured()) {
      return std::string("an ") + value_.type_name();
    }
    return value_.is_string() ? "the string " + in_quotes(value_.get_ref<const std::string&>())
                              : value_.dump();
  }

  const Json& value_;
  std::string name_;
};

Json parse_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw InputError(std::generic_category().message(errno));
  }
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw InputError("it is a folder");
  }
  Json document;
  StrictBuilder builder(document);
  Json::sax_parse(file, &builder);
  return document;
}

/// Comes first, since nothing else in a newer file can be trusted to mean what it means here.
void check_format(const Json& document) {
  const auto format = document.find("format");
  if (format == document.end() || !format->is_string() ||
      format->get_ref<const std::string&>() != kMechanismFormat) {
    throw InputError(fmt::format("its format is not \"{}\"", kMechanismFormat));
  }
  const auto version = Field(document, "")["version"].whole<std::uint64_t>();
  if (version != kMechanismVersion) {
    throw InputError(fmt::format("it has format version {}, and this leakbound reads version {}{}",
                                 version, kMechanismVersion,
                                 version > kMechanismVersion ? "; use a newer leakbound" : ""));
  }
}

Criterion read_criterion(const Field& field) {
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
    } else if (key != "name" && key != "epsilon") {
      // Passing over it would vouch for a claim that was never checked.
      throw InputError(fmt::format("criterion has the unknown field {}", in_quotes(key)));
    }
  }
  return criterion;
}

MechanismSpec read_spec(const Field& root) {
  if (root.has("keep") && !root["keep"].texts().empty()) {
    throw InputError("keep is not empty, and this leakbound does not support kept columns");
  }
  MechanismSpec spec;
  spec.secret = root["secret"].texts();
  spec.useful = root["useful"].texts();
  if (root.has("target")) {
    spec.target = root["target"].texts();
  }
  spec.criterion = read_criterion(root["criterion"]);
  spec.reads = root["reads"].texts();
  spec.columns = root["columns"].texts();
  root["outputs"].for_each([&](const Field& output) { spec.outputs.push_back(output.texts()); });
  root["kernel"].for_each([&](const Field& field) {
    KernelRow& row = spec.kernel.emplace_back();
    row.input = field["input"].texts();
    row.outputs = field["outputs"].wholes<std::uint32_t>();
    row.weights = field["weights"].wholes<std::uint64_t>();
  });
  validate_spec(spec);
  return spec;
}

Counts read_counts(const Field& certificate, const MechanismSpec& spec) {
  const Columns columns = certificate["columns"].texts();
  for (const std::string& name : audited_columns(spec)) {
    if (!has_column(columns, name)) {
      throw InputError(fmt::format("certificate.columns lacks {}", in_quotes(name)));
    }
  }
  Counts counts(columns);
  certificate["counts"].for_each([&](const Field& row) {
    const Cells cells = row["cells"].texts();
    if (cells.size() != columns.size()) {
      throw InputError(fmt::format("the count of {} has {} cells, but certificate.columns names {}",
                                   describe_cells(cells), cells.size(), columns.size()));
    }
    const std::size_t before = counts.size();
    counts.add(cells, Weight::parse(row["count"].text()));
    if (counts.size() == before) {
      throw InputError(
          fmt::format("the count of {} is zero or is given twice", describe_cells(cells)));
    }
  });
  if (counts.size() == 0) {
    throw InputError("certificate.counts is empty");
  }
  return counts;
}

}  // namespace

MechanismFile read_mechanism_file(const std::filesystem::path& path) {
  const auto in_context = [&](const std::string& cause) {
    return fmt::format("cannot use the mechanism file {}: {}", in_quotes(path.native()), cause);
  };
  try {
    const Json document = parse_file(path);
    check_format(document);
    const Field root(document, "");
    MechanismFile file{read_spec(root), std::nullopt};
    // Another tool may keep a certificate of its own, which is of no use without the counts.
    if (root.has("certificate") && document.at("certificate").contains("counts")) {
      file.counts = read_counts(root["certificate"], file.spec);
    }
    return file;
  } catch (const InputError& error) {
    throw InputError(in_context(error.what()));
  } catch (const std::ios_base::failure& error) {
    throw Error(in_context(error.code().message()));
  }
}

}  // namespace leakbound
