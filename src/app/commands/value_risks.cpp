#include "app/commands/value_risks.h"

#include <fmt/format.h>

#include <cmath>

#include "base/wording.h"
#include "model/source.h"

namespace leakbound::app {
namespace {

constexpr std::size_t kMostListed = 15;

double two_sided(const ValueRisk& risk) { return std::max(risk.log_max_lift, -risk.log_min_lift); }

/// The names come last, where neither their length nor their script can upset the columns.
std::string risk_line(const std::string& alpha_lift, const std::string& max_lift,
                      const std::string& lift, const std::string& share, const std::string& rest) {
  return fmt::format("  {:>10}{:>11}{:>11}{:>10}  {}\n", alpha_lift, max_lift, lift, share, rest);
}

std::string line_of(const ValueRisk& risk) {
  std::string rest = value_name(risk.value);
  if (percent(risk.prior) != percent(risk.posterior)) {
    rest += fmt::format(": {} from {} to {}", value_name(risk.raised_secret), percent(risk.prior),
                        percent(risk.posterior));
  }
  return risk_line(figure(risk.log_alpha_lift), figure(risk.log_max_lift), figure(two_sided(risk)),
                   percent(risk.probability), rest);
}

double sibson_bits(const ValueRisks& risks) { return risks.sibson_nats / kNatsPerBit; }
double max_sibson_bits(const ValueRisks& risks) { return risks.max_sibson_nats / kNatsPerBit; }

std::map<std::string, double> leakage_of_value(const ValueRisk& risk) {
  return {{"alpha-lift", risk.log_alpha_lift},
          {"max-lift", risk.log_max_lift},
          {"lift", two_sided(risk)}};
}

}  // namespace

Record<ValueRisks> value_risks_record() {
  return Record<ValueRisks>("ValueRisks", "What each useful value reveals.")
      .field(
          "sibson_bits", sibson_bits,
          "The Sibson information of order alpha, in bits; only with useful and no kept columns.")
      .field("max_sibson_bits", max_sibson_bits,
             "The maximum Sibson information, in bits; only with useful and no kept columns.")
      .object(
          "value_risks", &ValueRisks::values,
          Record<ValueRisk>("ValueRisk", "What one useful value reveals.")
              .field("value", &ValueRisk::value, "The value, with a cell for each useful column.")
              .field("probability", &ValueRisk::probability, "The share of the rows that hold it.")
              .field("leakage", leakage_of_value,
                     "Its leakage under alpha-lift, max-lift and lift, each a natural logarithm.")
              .field("raised_secret", &ValueRisk::raised_secret,
                     "The secret value whose chance it multiplies most.")
              .field("posterior", &ValueRisk::posterior,
                     "The chance of that secret value among the rows that hold this value."),
          "The useful values, the greatest alpha-lift first; only with useful and no kept "
          "columns.");
}

std::string describe_value_risks(const Host& host, const ValueRisks& risks, double alpha) {
  const std::string order = std::isinf(alpha) ? "infinity" : fmt::format("{}", alpha);
  std::string text =
      fmt::format("\nEach value's leakage, the riskiest at alpha {} first:\n\n", order) +
      risk_line("alpha-lift", "max-lift", "lift", "of rows",
                "value, and the chance that it raises most");
  const std::size_t shown = std::min(risks.values.size(), kMostListed);
  for (std::size_t i = 0; i < shown; ++i) {
    text += line_of(risks.values[i]);
  }
  text += '\n';
  if (risks.values.size() > shown) {
    text += host.spell(compose("- Left off: {} of no greater alpha-lift. {} lists them all.\n",
                               counted(risks.values.size() - shown, "value"), option("json")));
  }
  return text + fmt::format(
                    "- Sibson information of order {} is {} bits, and maximum Sibson information "
                    "{} bits.\n",
                    order, figure(sibson_bits(risks)), figure(max_sibson_bits(risks)));
}

}  // namespace leakbound::app
