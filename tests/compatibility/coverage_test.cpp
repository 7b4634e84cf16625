// Whatever a mechanism file can hold is in some stored file. A member that is added to one of these
// structs stops the bindings below from compiling, until it is listed and a new file has it.

#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "coding/encoder.h"
#include "leakbound/mechanism.h"
#include "methods/methods.h"
#include "model/criterion_traits.h"
#include "store/mechanism_format.h"
#include "support/files.h"

namespace leakbound {
namespace {

namespace fs = std::filesystem;

fs::path folder_of(std::uint64_t version) {
  return fs::path(kSourceFolder) / "tests/compatibility" / ("version" + std::to_string(version)) /
         "mechanisms";
}

std::vector<MechanismSpec> stored_specs() {
  std::vector<MechanismSpec> specs;
  for (std::uint64_t version = 1; version <= kNewestMechanismVersion; ++version) {
    for (const auto& entry : fs::directory_iterator(folder_of(version))) {
      specs.push_back(read_mechanism_file(entry.path()).spec);
    }
  }
  return specs;
}

/// For each field, whether some file has had it.
class Fields {
 public:
  void add(const MechanismSpec& spec) {
    const auto& [secret, useful, target, criterion, reads, columns, outputs, kernel, keep, coding,
                 survey_weight, confidence, priority, method, learned, given, separately, after] =
        spec;
    note("several secret columns", secret.size() > 1);
    note("several useful columns", useful.size() > 1);
    note("target", !target.empty());
    note("observed access", reads.size() > keep.size() + useful.size());
    note("real values", columns == useful);
    note("groups", outputs.front().size() > useful.size());
    for (const auto& [input, row_outputs, weights] : kernel) {
      note("a draw", weights.size() > 1);
    }
    note("keep", !keep.empty());
    note("survey_weight", survey_weight.has_value());
    note("confidence", confidence.has_value());
    note("priority", !priority.empty());
    note("given", !given.empty());
    note("given, in a learned mechanism", !given.empty() && learned);
    note("separately", separately);
    note("after", !after.empty());
    add(criterion);
    for (const auto& [name, categories, format, edges] :
         learned ? learned->encoder.columns : std::vector<FeatureColumn>()) {
      for (const char* kind : {"number", "date", "time"}) {
        note(std::string("a learned column of ") + kind,
             format && format->kind == kind && !edges.empty());
      }
      note("a learned decimal comma", format && format->decimal_mark == ',');
      note("learned categories", !categories.empty());
    }
    for (const auto& [column, rules] : coding) {
      add(rules);
    }
  }

  [[nodiscard]] const std::map<std::string, bool>& seen() const { return seen_; }

 private:
  void note(const std::string& field, bool is_set) { seen_[field] |= is_set; }

  void add(const Criterion& criterion) {
    const auto& [name, epsilon, epsilon_lower, epsilon_upper, alpha, max_outputs, epsilon_of] =
        criterion;
    note("an epsilon of zero", epsilon == 0);
    note("epsilon_lower", epsilon_lower.has_value());
    note("epsilon_upper", epsilon_upper.has_value());
    note("alpha", alpha.has_value());
    note("max_outputs", max_outputs.has_value());
    note("epsilon_of", !epsilon_of.empty());
  }

  void add(const ColumnCoding& coding) {
    const auto& [kind, edges, labels, decimal_mark, date_order, missing, missing_label, pooled,
                 pooled_label, merged] = coding;
    note("bins of numbers", kind == "number");
    note("bins of dates", kind == "date");
    note("edges and labels", !edges.empty() && !labels.empty());
    note("a decimal point", kind == "number" && decimal_mark == '.');
    note("a decimal comma", kind == "number" && decimal_mark == ',');
    note("no decimal_mark", kind == "number" && decimal_mark == '\0');
    note("date_order", !date_order.empty());
    note("missing", !missing.empty() && !missing_label.empty());
    note("pooled", !pooled.empty() && !pooled_label.empty());
    note("merged", !merged.empty());
  }

  std::map<std::string, bool> seen_;
};

TEST(StoredMechanisms, HaveEveryField) {
  Fields fields;
  for (const MechanismSpec& spec : stored_specs()) {
    fields.add(spec);
  }
  EXPECT_TRUE(fields.seen().contains("merged"));
  EXPECT_TRUE(fields.seen().contains("learned categories"));
  for (const auto& [field, is_seen] : fields.seen()) {
    EXPECT_TRUE(is_seen) << "no stored mechanism has " << field;
  }
}

TEST(StoredMechanisms, HaveEveryCriterionAndMethod) {
  std::set<std::string> names;
  for (const MechanismSpec& spec : stored_specs()) {
    names.insert({spec.criterion.name, spec.method});
  }
  for (const std::string& name : criterion_names()) {
    EXPECT_TRUE(names.contains(canonical({.name = name, .epsilon = 0.1}).name)) << name;
  }
  for (const std::string& name : published_methods()) {
    EXPECT_TRUE(names.contains(name)) << name;
  }
}

}  // namespace
}  // namespace leakbound
