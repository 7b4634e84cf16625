// docs/mechanism-file.md defines this format, and what is promised of it.
//
// tests/compatibility/version1 and version2 each hold a file of each kind, a table, a public test
// key, and in releases.csv the SHA-256 of each keyed release. Those are never written again: if a
// test of them fails, the change is at fault.
//
// An added field, criterion or method fails tests/compatibility/coverage_test.cpp until it has a
// file of its own. Design one on that folder's people.csv, release it with a copy of test.key, and
// add the line to releases.csv. A change that an older reader would misapply must raise the
// version, and start another folder.

#include "store/mechanism_format.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json_text.h"
#include "model/several_bounds.h"
#include "store/coding_json.h"
#include "store/encoder_json.h"

namespace leakbound {
namespace {

std::string kernel_row_json(const KernelRow& row) {
  return fmt::format(R"({{"input": {}, "outputs": [{}], "weights": [{}]}})",
                     json_strings(row.input), fmt::join(row.outputs, ", "),
                     fmt::join(row.weights, ", "));
}

// A string, because a JSON number would be rounded by most readers.
std::string count_json(const std::pair<const Cells, Weight>& count) {
  return fmt::format(R"({{"cells": {}, "count": "{}"}})", json_strings(count.first),
                     count.second.to_string());
}

/// One element to a line, so that the file can be read, searched and compared.
template <typename Range, typename ToJson>
void write_array(std::string& text, const std::string& indent, std::string_view name,
                 const Range& elements, ToJson to_json) {
  text.append(fmt::format(R"({}"{}": [)", indent, name));
  const char* separator = "";
  for (const auto& element : elements) {
    text.append(fmt::format("{}\n{}  {}", separator, indent, to_json(element)));
    separator = ",";
  }
  text.append('\n' + indent + ']');
}

std::string earlier_json(const MechanismSpec& spec) {
  std::string text =
      fmt::format(R"({{"secret": {}, "useful": {}, "keep": {}, "reads": {}, "columns": {},)",
                  json_strings(spec.secret), json_strings(spec.useful), json_strings(spec.keep),
                  json_strings(spec.reads), json_strings(spec.columns));
  write_array(text.append("\n"), "      ", "outputs", spec.outputs, json_strings);
  write_array(text.append(",\n"), "      ", "kernel", spec.kernel, kernel_row_json);
  return text + '}';
}

}  // namespace

std::string criterion_json(const Criterion& criterion) {
  std::string json = R"({"name": )" + json_string(criterion.name);
  const auto add = [&](std::string_view name, std::optional<double> value) {
    if (value) {
      json += fmt::format(R"(, "{}": {})", name, json_number(*value));
    }
  };
  add("epsilon", criterion.epsilon);
  add("epsilon_lower", criterion.epsilon_lower);
  add("epsilon_upper", criterion.epsilon_upper);
  add("alpha", criterion.alpha);
  if (criterion.max_outputs) {
    json += fmt::format(R"(, "max_outputs": {})", *criterion.max_outputs);
  }
  const char* separator = R"(, "epsilon_of": {)";
  for (const auto& [column, own] : criterion.epsilon_of) {
    json += fmt::format("{}{}: {}", std::exchange(separator, ", "), json_string(column),
                        json_number(own));
  }
  return json + (criterion.epsilon_of.empty() ? "}" : "}}");
}

std::string mechanism_text(const Mechanism& mechanism) {
  const MechanismSpec& spec = mechanism.spec();
  std::string text;
  const auto write_field = [&](std::string_view name, const std::string& json) {
    text.append(fmt::format("  \"{}\": {},\n", name, json));
  };
  text.append("{\n");
  write_field("format", json_string(kMechanismFormat));
  write_field("version",
              std::to_string(spec.learned || has_several_bounds(spec) ? kNewestMechanismVersion
                                                                      : kMechanismVersion));
  write_field("secret", json_strings(spec.secret));
  write_field("useful", json_strings(named_useful(spec)));
  write_field("keep", json_strings(spec.keep));
  write_field("target", json_strings(spec.target));
  write_field("criterion", criterion_json(spec.criterion));
  if (!spec.priority.empty()) {
    write_field("priority", json_strings(spec.priority));
  }
  if (!spec.given.empty()) {
    write_field("given", json_strings(spec.given));
  }
  if (spec.separately) {
    write_field("separately", "true");
  }
  if (spec.survey_weight) {
    write_field("survey_weight", json_string(*spec.survey_weight));
  }
  if (spec.confidence) {
    write_field("confidence", json_number(*spec.confidence));
  }
  if (spec.method != "optimal") {
    write_field("method", json_string(spec.method));
  }
  if (!spec.coding.empty()) {
    write_field("coding", coding_json(spec.coding));
  }
  write_field("reads", json_strings(spec.reads));
  write_field("columns", json_strings(spec.columns));
  write_array(text, "  ", "outputs", spec.outputs, json_strings);
  text.append(",\n");
  write_array(text, "  ", "kernel", spec.kernel, kernel_row_json);
  if (!spec.after.empty()) {
    write_array(text.append(",\n"), "  ", "after", spec.after, earlier_json);
  }
  const auto write_counts = [&](std::string_view name, const Counts& counts) {
    text.append(fmt::format(",\n  \"{}\": {{\n    \"columns\": {},\n", name,
                            json_strings(counts.columns())));
    write_array(text, "    ", "counts", counts, count_json);
    text.append("\n  }");
  };
  write_counts("certificate", mechanism.counts());
  if (spec.learned) {
    write_counts("learned_from", spec.learned->whole_table);
    text.append(",\n  \"encoder\": " + encoder_json(spec.learned->encoder));
  }
  text.append("\n}\n");
  return text;
}

OutputFile stage_mechanism(const Mechanism& mechanism, const std::filesystem::path& path) {
  OutputFile file(path, Readers::kOwnerOnly);
  file.write(mechanism_text(mechanism));
  file.finish();
  return file;
}

void Mechanism::save(const std::filesystem::path& path) const {
  stage_mechanism(*this, path).commit();
}

}  // namespace leakbound
