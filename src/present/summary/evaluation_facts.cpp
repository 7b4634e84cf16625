#include "present/summary/evaluation_facts.h"

#include <fmt/format.h>

#include "base/wording.h"

namespace leakbound {
namespace {

std::vector<std::string> describe_errors(const TableErrors& errors) {
  std::vector<std::string> lines = {
      fmt::format("{} of the cells are unchanged, with numbers compared by decile",
                  percent(errors.unchanged)),
      errors.margin_error == 0 ? "every column has its true distribution"
                               : fmt::format("the worst column's distribution is off by {}",
                                             percent(errors.margin_error))};
  if (errors.pair_error) {
    lines.push_back(
        fmt::format("a two-way table is off by {} on average", percent(*errors.pair_error)));
  }
  if (errors.verbatim) {
    lines.push_back(fmt::format("{} of the records that only one person has appear whole",
                                percent(*errors.verbatim)));
  }
  return lines;
}

std::vector<std::string> describe_predictions(const Prediction& before, const Prediction& after) {
  std::vector<std::string> lines;
  for (const auto& [name, member] :
       {std::pair("AUC", &Prediction::auc), std::pair("accuracy", &Prediction::accuracy),
        std::pair("R²", &Prediction::r_squared),
        std::pair("parity gap", &Prediction::parity_gap)}) {
    const std::optional<Measured>& then = before.*member;
    if (const std::optional<Measured>& now = after.*member) {
      lines.push_back(fmt::format("{} {}{}", name, with_interval(*now),
                                  then ? ", and was " + with_interval(*then) : ""));
    }
  }
  return lines;
}

}  // namespace

std::string with_interval(const Measured& measured) {
  return fmt::format("{:.3f} ({:.3f} to {:.3f})", measured.value, measured.low, measured.high);
}

void describe_attack_briefly(Summary& summary, const Evaluation& found) {
  if (!found.linked_auc || !found.raw_auc) {
    return;
  }
  summary.add(
      "Measured",
      fmt::format(
          "a model's AUC for the secret falls from {:.3f} to {}, a floor and no proof{}",
          found.raw_auc->value, with_interval(*found.linked_auc),
          found.errors && found.errors->pair_error
              ? fmt::format("; two-way tables are off by {}", percent(*found.errors->pair_error))
              : ""));
}

void describe_evaluation(Summary& summary, const Evaluation& found, const Columns& known,
                         const std::optional<std::string>& target) {
  std::vector<std::string> attacks;
  const auto add = [&](const std::optional<Measured>& auc, const std::string& from) {
    if (auc) {
      attacks.push_back(fmt::format("AUC {} from {}", with_interval(*auc), from));
    }
  };
  add(found.raw_auc, "a person's true row");
  add(found.linked_auc, "their released row");
  add(found.known_auc, listed(known) + " alone");
  add(found.lookup_auc, "those, and a released row that is looked up by them");
  summary.add("Attack", attacks);
  if (found.known_auc) {
    summary.add(
        "Known",
        fmt::format("measured on {}{}{}", with_commas(found.looked_up),
                    found.are_unique ? " people whom those columns single out"
                                     : " people, since those columns single out few",
                    found.lookup_auc ? "" : "; the release has none of them to look a row up by"));
  }
  if (std::vector<std::string> lines = describe_predictions(found.before, found.after);
      target && !lines.empty()) {
    lines.insert(
        lines.begin(),
        fmt::format("the true {}, predicted from the other released columns", listed({*target})));
    summary.add("Target", lines);
  }
  if (found.errors) {
    summary.add("Tables", describe_errors(*found.errors));
  }
}

}  // namespace leakbound
