#include "app/results/evaluation_record.h"

#include <map>

namespace leakbound::app {
namespace {

struct NamedMeasure {
  const char* name;
  std::function<const std::optional<Measured>&(const Evaluation&)> get;
  const char* help;
};

std::vector<NamedMeasure> named_measures() {
  constexpr auto kBefore = &Evaluation::before;
  constexpr auto kAfter = &Evaluation::after;
  return {
      {"raw_auc", &Evaluation::raw_auc,
       "The AUC of a model that guesses the secret from a person's true row."},
      {"linked_auc", &Evaluation::linked_auc,
       "The AUC of a model that guesses the secret from the person's own released row."},
      {"known_auc", &Evaluation::known_auc,
       "The AUC for the secret from the known columns alone; None without any."},
      {"lookup_auc", &Evaluation::lookup_auc,
       "The AUC from the known columns and a released row looked up by them, if one can be."},
      {"raw_target_auc", kAt<kBefore, &Prediction::auc>,
       "For a target of classes: the AUC of predicting it from the true row."},
      {"target_auc", kAt<kAfter, &Prediction::auc>,
       "For a target of classes: the AUC of predicting it from the released row."},
      {"raw_target_accuracy", kAt<kBefore, &Prediction::accuracy>,
       "For a target of classes: the share predicted correctly from the true row."},
      {"target_accuracy", kAt<kAfter, &Prediction::accuracy>,
       "For a target of classes: the share predicted correctly from the released row."},
      {"raw_target_r_squared", kAt<kBefore, &Prediction::r_squared>,
       "For a numeric target: the R squared of predicting it from the true row."},
      {"target_r_squared", kAt<kAfter, &Prediction::r_squared>,
       "For a numeric target: the R squared of predicting it from the released row."},
      {"raw_parity_gap", kAt<kBefore, &Prediction::parity_gap>,
       "With a target: the most that two secret values differ in predictions from true rows."},
      {"parity_gap", kAt<kAfter, &Prediction::parity_gap>,
       "With a target: the most that two secret values differ in predictions from the release."}};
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
  return record
      .field("intervals", intervals_of,
             "By name, the two ends of the 95% interval of each model's figure.")
      .field("sampled_rows", &Evaluation::sampled_rows,
             "How many rows the models were trained and judged on.")
      .nullable(
          "unchanged", table_error(&TableErrors::unchanged),
          "The share of unchanged cells, with numbers by decile; None if no column is shared.")
      .nullable("margin_error", table_error(&TableErrors::margin_error),
                "The total variation, from 0 to 1, of the column whose distribution changed most.")
      .nullable("pair_error", table_error(&TableErrors::pair_error),
                "The mean total variation of the two-way tables; None without two shared columns.")
      .nullable(
          "verbatim", table_error(&TableErrors::verbatim),
          "The share of the unique records that appear whole; None if none could be compared.");
}

}  // namespace leakbound::app
