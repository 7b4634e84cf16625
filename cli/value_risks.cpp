#include "value_risks.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "base/wording.h"
#include "leakbound/watchdog.h"
#include "model/source.h"

namespace leakbound::cli {
namespace {

constexpr std::size_t kMostListed = 15;

double two_sided(const ValueRisk& risk) { return std::max(risk.log_max_lift, -risk.log_min_lift); }

/// The names come last, where neither their length nor their script can upset the columns.
std::string line(const std::string& alpha_lift, const std::string& max_lift,
                 const std::string& lift, const std::string& share, const std::string& rest) {
  return fmt::format("  {:>10}{:>11}{:>11}{:>10}  {}\n", alpha_lift, max_lift, lift, share, rest);
}

std::string line_of(const ValueRisk& risk) {
  std::string rest = value_name(risk.value);
  if (percent(risk.prior) != percent(risk.posterior)) {
    rest += fmt::format(": {} from {} to {}", value_name(risk.raised_secret), percent(risk.prior),
                        percent(risk.posterior));
  }
  return line(figure(risk.log_alpha_lift), figure(risk.log_max_lift), figure(two_sided(risk)),
              percent(risk.probability), rest);
}

JsonObject risk_json(const ValueRisk& risk) {
  JsonObject leakage;
  leakage.number("alpha-lift", risk.log_alpha_lift)
      .number("max-lift", risk.log_max_lift)
      .number("lift", two_sided(risk));
  JsonObject json;
  json.texts("value", risk.value)
      .number("probability", risk.probability)
      .object("leakage", leakage)
      .texts("raised_secret", risk.raised_secret)
      .number("posterior", risk.posterior);
  return json;
}

}  // namespace

std::string describe_value_risks(const Counts& counts, const Columns& secret, const Columns& useful,
                                 double alpha, JsonObject& json) {
  const ValueRisks risks = value_risks(counts, secret, useful, alpha);
  const double sibson_bits = risks.sibson_nats / kNatsPerBit;
  const double max_sibson_bits = risks.max_sibson_nats / kNatsPerBit;
  std::vector<JsonObject> values;
  std::ranges::transform(risks.values, std::back_inserter(values), risk_json);
  json.number("sibson_bits", sibson_bits)
      .number("max_sibson_bits", max_sibson_bits)
      .objects("value_risks", values);

  const std::string order = std::isinf(alpha) ? "infinity" : fmt::format("{}", alpha);
  std::string text =
      fmt::format("\nEach value's leakage, the riskiest at alpha {} first:\n\n", order) +
      line("alpha-lift", "max-lift", "lift", "of rows",
           "value, and the chance that it raises most");
  const std::size_t shown = std::min(risks.values.size(), kMostListed);
  for (std::size_t i = 0; i < shown; ++i) {
    text += line_of(risks.values[i]);
  }
  text += '\n';
  if (risks.values.size() > shown) {
    text += fmt::format("- Left off: {} of no greater alpha-lift. --json lists them all.\n",
                        counted(risks.values.size() - shown, "value"));
  }
  return text + fmt::format(
                    "- Sibson information of order {} is {} bits, and maximum Sibson information "
                    "{} bits.\n",
                    order, figure(sibson_bits), figure(max_sibson_bits));
}

}  // namespace leakbound::cli
