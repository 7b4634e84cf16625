// A mechanism file is refused with InputError or BoundError, or else it keeps its bound, and it and
// its codebook are read back as they were saved.

#include "leakbound/mechanism.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "fuzz/json_mutation.h"
#include "fuzz/target.h"
#include "model/columns.h"
#include "store/codebook.h"
#include "store/mechanism_format.h"

namespace leakbound::fuzz {
namespace {

std::optional<Mechanism> load(std::string_view text) {
  MechanismFile file = parse_mechanism(text, "the input");
  if (!file.counts) {
    return std::nullopt;
  }
  try {
    return Mechanism::certify(*file.counts, std::move(file.spec));
  } catch (const BoundError& error) {
    check_message(error);
    return std::nullopt;
  }
}

/// Works out each lift from its definition. The range of a long double holds any weight.
void check_lifts(const MechanismSpec& spec, const Counts& counts) {
  std::map<Cells, const KernelRow*> rows;
  for (const KernelRow& row : spec.kernel) {
    rows[row.input] = &row;
  }
  std::map<Cells, long double> secrets;
  std::map<Cells, long double> outputs;
  std::map<std::pair<Cells, Cells>, long double> joint;
  const long double total = std::stold(counts.total().to_string());
  for (const auto& [cells, weight] : counts) {
    const Cells secret = pick(cells, find_columns(counts.columns(), spec.secret));
    const KernelRow& row = *rows.at(pick(cells, find_columns(counts.columns(), spec.reads)));
    for (std::size_t i = 0; i < row.outputs.size(); ++i) {
      const long double mass =
          std::stold(weight.to_string()) / total * row.weights[i] / kKernelDenominator;
      secrets[secret] += mass;
      outputs[spec.outputs[row.outputs[i]]] += mass;
      joint[{secret, spec.outputs[row.outputs[i]]}] += mass;
    }
  }
  const Criterion& bound = spec.criterion;
  constexpr double kRounding = 1e-12;
  for (const auto& [secret, prior] : secrets) {
    for (const auto& [output, share] : outputs) {
      const long double log_lift = std::log(joint[{secret, output}] / prior / share);
      require(log_lift <= bound.epsilon_upper.value_or(bound.epsilon) + kRounding,
              "no lift is above its bound");
      require(bound.name == "max-lift" ||
                  -log_lift <= bound.epsilon_lower.value_or(bound.epsilon) + kRounding,
              "no lift is below its bound");
    }
  }
}

std::multimap<std::tuple<Cells, Cells, Cells>, std::pair<double, double>> entries_of(
    const Codebook& book) {
  std::multimap<std::tuple<Cells, Cells, Cells>, std::pair<double, double>> entries;
  for (const CodebookEntry& entry : book.entries) {
    entries.insert(
        {{entry.kept, entry.output, entry.input}, {entry.probability, entry.release_probability}});
  }
  return entries;
}

void check_its_codebook(const Mechanism& mechanism) {
  const auto path = scratch_path("codebook.csv");
  mechanism.save_codebook(path);
  const Codebook saved = codebook_of(mechanism);
  const Codebook read = read_codebook_table({.path = path, .threads = 1});
  require(read.keep == saved.keep && read.columns == saved.columns && read.useful == saved.useful &&
              read.inputs == saved.inputs && read.depends_on_table == saved.depends_on_table,
          "a codebook's columns are read back");
  require(entries_of(read) == entries_of(saved), "a codebook's entries are read back");
}

bool check_mechanism(std::string_view input) {
  const auto mechanism = unless_refused([&] { return load(input); }).value_or(std::nullopt);
  if (!mechanism) {
    return false;
  }
  const MechanismSpec& spec = mechanism->spec();
  const std::string text = mechanism_text(*mechanism);
  const auto again = load(text);
  require(again && again->spec() == spec && again->counts() == mechanism->counts(),
          "a saved mechanism loads unchanged");
  require_equal(mechanism_text(*again), text, "it is saved again as the same bytes");

  const std::string& name = spec.criterion.name;
  if (spec.keep.empty() && (name == "lift" || name == "max-lift" || name == "ldp")) {
    check_lifts(spec, mechanism->counts());
  }
  if (!has_zero_byte(union_of({spec.keep, spec.columns, spec.useful}))) {
    check_its_codebook(*mechanism);
  }
  return true;
}

/// A mechanism that keeps or swaps the values `low` and `high` of y, on a table that has the
/// columns s, t, k and w too.
std::string seed(std::string_view fields, std::string_view reads = R"("y")",
                 const std::vector<std::string_view>& others = {""}, std::string_view low = "a",
                 std::string_view high = "b") {
  std::string kernel;
  for (const std::string_view other : others) {
    kernel += fmt::format(R"({0}{{"input":["{1}"{3}],"outputs":[0,1],"weights":[{4},{5}]}},)"
                          R"({{"input":["{2}"{3}],"outputs":[0,1],"weights":[{5},{4}]}})",
                          kernel.empty() ? "" : ",", low, high, other, kKernelDenominator / 8 * 5,
                          kKernelDenominator / 8 * 3);
  }
  return fmt::format(
      R"({{"format":"leakbound-mechanism","version":1,"useful":["y"],{0},"reads":[{1}],)"
      R"("columns":["y"],"outputs":[["{2}"],["{3}"]],"kernel":[{4}],)"
      R"("certificate":{{"columns":["s","y","t","k","w"],"counts":[)"
      R"({{"cells":["f","{2}","p","m","1"],"count":"300"}},)"
      R"({{"cells":["f","{3}","q","m","2.5"],"count":"200"}},)"
      R"({{"cells":["g","{2}","p","m","2"],"count":"250"}},)"
      R"({{"cells":["g","{3}","q","n","1"],"count":"250"}}]}}}})",
      fields, reads, low, high, kernel);
}

const std::vector<std::string>& mechanism_seeds() {
  const auto bounded = [](std::string_view name, std::string_view more = "") {
    return fmt::format(R"("secret":["s"],"criterion":{{"name":"{}","epsilon":1{}}})", name, more);
  };
  const std::string lift = bounded("lift");
  static const std::vector<std::string> all = {
      seed(bounded("lift", R"(,"epsilon_lower":0.5,"epsilon_upper":0.1)")),
      seed(bounded("max-lift") + R"(,"target":["t"],"method":"watchdog")"),
      seed(bounded("alpha-lift", R"(,"alpha":2)")),
      seed(bounded("weighted-l1", R"(,"max_outputs":2)")),
      seed(bounded("chi2") + R"(,"survey_weight":"w")"),
      seed(bounded("l1") + R"(,"keep":["k"])", R"("y","k")", {R"(,"m")", R"(,"n")"}),
      seed(bounded("ldp"), R"("y","s")", {R"(,"f")", R"(,"g")"}),
      seed(lift + R"(,"confidence":0.95)"),
      seed(R"("secret":["s","t"],"priority":["s"],"criterion":{"name":"mi","epsilon":1})"),
      seed(lift + R"~(,"coding":{"y":{"kind":"number","edges":["1.5"],"decimal_mark":",",)~"
                  R"~("labels":["(-inf, 1.5)","[1.5, inf)"],"missing":["","-9"],)~"
                  R"~("missing_label":"(missing)"}})~",
           R"("y")", {""}, "(-inf, 1.5)", "[1.5, inf)"),
      seed(lift + R"~(,"coding":{"y":{"pooled":["c"],"pooled_label":"(other)","merged":["a"]},)~"
                  R"~("k":{"kind":"date","edges":["2024-01-31"],"date_order":"dmy",)~"
                  R"~("labels":["(-inf, 2024-01-31)","[2024-01-31, inf)"],"missing":["m","n"],)~"
                  R"~("missing_label":"(missing)"}})~",
           R"("y")", {""}, "a", "(other)")};
  return all;
}

std::string mutate(const std::string& input, unsigned seed, const MutateBytes& mutate_bytes) {
  return mutate_json(input, mechanism_seeds(), seed, mutate_bytes);
}

}  // namespace

Target mechanism_target() {
  return {
      "mechanism",
      check_mechanism,
      mechanism_seeds(),
      {"null", "true", "[[[[[[[[", "\\u0000", "\\ud800", "\\n", "released_", "probability", "_2"},
      mutate};
}

}  // namespace leakbound::fuzz
