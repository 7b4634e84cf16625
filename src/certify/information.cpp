#include "certify/information.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>

#include "base/real.h"

namespace leakbound::certify {
namespace {

/// fraction * 2^exponent
struct Scaled {
  double fraction = 0;
  long exponent = 0;
};

Scaled scaled_ratio(const mpz_class& a, const mpz_class& b) {
  long exponent_a = 0;
  long exponent_b = 0;
  const double fraction_a = mpz_get_d_2exp(&exponent_a, a.get_mpz_t());
  const double fraction_b = mpz_get_d_2exp(&exponent_b, b.get_mpz_t());
  return {fraction_a / fraction_b, exponent_a - exponent_b};
}

double share(const Arc& arc) {
  return static_cast<double>(arc.weight) / static_cast<double>(kKernelDenominator);
}

/// p log2(a / b), where a probability that underflowed to zero counts for nothing.
double weighted_log(double p, double a, double b) {
  return p > 0 && a > 0 && b > 0 ? p * (std::log2(a) - std::log2(b)) : 0;
}

/// I(T;V), where each element of `arcs` says how the inputs become one value of V.
double information_about_target(const Joint& joint, const std::vector<std::vector<Arc>>& arcs) {
  std::vector<double> prior(joint.target_count);
  for (const Input& input : joint.inputs) {
    for (const Chance& target : input.targets) {
      prior[target.value] += target.probability;
    }
  }
  if (prior.size() == 1 || arcs.size() == 1) {
    return 0;
  }

  double bits = 0;
  std::vector<double> together(joint.target_count);
  std::vector<std::uint32_t> touched;
  for (const std::vector<Arc>& into_value : arcs) {
    double probability = 0;
    for (const Arc& arc : into_value) {
      for (const Chance& target : joint.inputs[arc.input].targets) {
        if (together[target.value] == 0) {
          touched.push_back(target.value);
        }
        together[target.value] += target.probability * share(arc);
        probability += target.probability * share(arc);
      }
    }
    for (const std::uint32_t t : touched) {
      bits += weighted_log(together[t], together[t] / probability, prior[t]);
      together[t] = 0;
    }
    touched.clear();
  }
  return std::max(0.0, bits);
}

}  // namespace

mpq_class shortest_decimal(double value) {
  std::array<char, 32> buffer{};
  const auto written =
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific);
  const std::string text(buffer.begin(), written.ptr);

  const std::size_t mark = text.find('e');
  std::string digits = text.substr(0, mark);
  long exponent = std::stol(text.substr(mark + 1));
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<long>(digits.size() - point);
  }
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::labs(exponent));
  const mpq_class significand(mpz_class(digits, 10));
  return exponent < 0 ? mpq_class(significand / power) : mpq_class(significand * power);
}

double limit_of(double epsilon) { return std::max(epsilon, kSmallestExactBound); }

mpq_class exact_limit(double epsilon) { return shortest_decimal(limit_of(epsilon)); }

double ratio(const mpz_class& a, const mpz_class& b) {
  const Scaled quotient = scaled_ratio(a, b);
  return std::scalbln(quotient.fraction, quotient.exponent);
}

double nearest_ratio(const mpz_class& a, const mpz_class& b) {
  Real quotient(2L * std::numeric_limits<double>::digits);
  quotient.set_ratio_up(a, b);
  return mpfr_get_d(quotient.get(), MPFR_RNDN);
}

double log_ratio(const mpz_class& a, const mpz_class& b) {
  const Scaled quotient = scaled_ratio(a, b);
  return std::log(quotient.fraction) + static_cast<double>(quotient.exponent) * std::numbers::ln2;
}

double secret_entropy_bits(const Joint& joint) {
  double bits = 0;
  for (const mpz_class& mass : joint.secret_mass) {
    const double p = ratio(mass, joint.total);
    bits += weighted_log(p, 1, p);
  }
  return bits;
}

double raw_information_bits(const Joint& joint) {
  std::vector<std::vector<Arc>> arcs(joint.useful_values.size());
  for (std::uint32_t x = 0; x < joint.inputs.size(); ++x) {
    arcs[joint.inputs[x].useful].push_back({x, kKernelDenominator});
  }
  return information_about_target(joint, arcs);
}

double information_bits(const Joint& joint, const Channel& channel) {
  return information_about_target(joint, channel.arcs);
}

double extra_leakage_given_useful_bits(const Joint& joint, const Channel& channel) {
  if (joint.inputs.size() == joint.useful_values.size()) {
    return 0;
  }
  std::vector<double> prior(joint.useful_values.size());
  for (const Input& input : joint.inputs) {
    prior[input.useful] += input.probability;
  }

  // An input is a pair (s, y), so the sum is of P(s, y, u) log2(P(u|s,y) / P(u|y)).
  double bits = 0;
  std::vector<double> together(prior.size());
  for (const std::vector<Arc>& arcs : channel.arcs) {
    for (const Arc& arc : arcs) {
      const Input& input = joint.inputs[arc.input];
      together[input.useful] += input.probability * share(arc);
    }
    for (const Arc& arc : arcs) {
      const Input& input = joint.inputs[arc.input];
      bits += weighted_log(input.probability * share(arc), share(arc),
                           together[input.useful] / prior[input.useful]);
    }
    for (const Arc& arc : arcs) {
      together[joint.inputs[arc.input].useful] = 0;
    }
  }
  return std::max(0.0, bits);
}

double unchanged_share(const Joint& joint, const Channel& channel, const MechanismSpec& spec) {
  // In integers, so that a column which is left as it is comes out at exactly 1.
  mpz_class unchanged;
  std::vector<bool> seen(channel.arcs.size());
  for (std::size_t listed = 0; listed < spec.outputs.size(); ++listed) {
    const std::uint32_t u = channel.distinct[listed];
    const auto y = joint.useful_values.find(spec.outputs[listed]);
    if (!y || seen[u]) {
      continue;
    }
    seen[u] = true;
    for (const Arc& arc : channel.arcs[u]) {
      if (const Input& input = joint.inputs[arc.input]; input.useful == *y) {
        for (const Mass& secret : input.secrets) {
          mpz_addmul_ui(unchanged.get_mpz_t(), secret.amount.get_mpz_t(), arc.weight);
        }
      }
    }
  }
  return nearest_ratio(unchanged, total_output_mass(joint));
}

}  // namespace leakbound::certify
