#include "app/results/evaluation_record.h"

#include <map>

namespace leakbound::app {
namespace {

struct NamedMeasure {
  const char* name;
  std::function<const std::optional<Measured>&(const Evaluation&)> get;
  const char* help = "";
};

std::vector<NamedMeasure> named_measures() {
  constexpr auto kBefore = &Evaluation::before;
  constexpr auto kAfter = &Evaluation::after;
  return {{"raw_auc", &Evaluation::raw_auc, "How well the secret is guessed from the true row."},
          {"linked_auc", &Evaluation::linked_auc, "The same from the person's own released row."},
          {"known_auc", &Evaluation::known_auc, "The same from the known columns alone."},
          {"lookup_auc", &Evaluation::lookup_auc,
           "The same with a released row that is looked up by them."},
          {"raw_target_auc", kAt<kBefore, &Prediction::auc>},
          {"target_auc", kAt<kAfter, &Prediction::auc>},
          {"raw_target_accuracy", kAt<kBefore, &Prediction::accuracy>},
          {"target_accuracy", kAt<kAfter, &Prediction::accuracy>},
          {"raw_target_r_squared", kAt<kBefore, &Prediction::r_squared>},
          {"target_r_squared", kAt<kAfter, &Prediction::r_squared>},
          {"raw_parity_gap", kAt<kBefore, &Prediction::parity_gap>},
          {"parity_gap", kAt<kAfter, &Prediction::parity_gap>}};
}

std::map<std::string, std::vector<double>> intervals_of(const Evaluation& found) {
  std::map<std::string, std::vector<double>> intervals;
  for (const NamedMeasure& each : named_measures()) {
    if (const std::optional<Measured>& measured = each.get(found)) {
      intervals[each.name] = {measured->low, measured->high};
    }
  }
  return intervals;
}

template <typename Figure>
auto table_error(Figure TableErrors::*member) {
  return [member](const Evaluation& it) {
    return it.errors ? std::optional<double>(*it.errors.*member) : std::nullopt;
  };
}

}  // namespace

Record<Evaluation> evaluation_record() {
  Record<Evaluation> record("Attacked",
                            "What models found in a release. An attack is a floor, and no proof.");
  for (const NamedMeasure& each : named_measures()) {
    record.nullable(
        each.name,
        [get = each.get](const Evaluation& it) {
          const std::optional<Measured>& measured = get(it);
          return measured ? std::optional(measured->value) : std::nullopt;
        },
        each.help);
  }
  return record.field("intervals", intervals_of, "By name, the 95% interval of each figure above.")
      .field("sampled_rows", &Evaluation::sampled_rows)
      .nullable("unchanged", table_error(&TableErrors::unchanged),
                "The share of the cells, with numbers compared by decile.")
      .nullable("margin_error", table_error(&TableErrors::margin_error))
      .nullable("pair_error", table_error(&TableErrors::pair_error))
      .nullable("verbatim", table_error(&TableErrors::verbatim),
                "The share of the unique records that appear whole.");
}

}  // namespace leakbound::app
