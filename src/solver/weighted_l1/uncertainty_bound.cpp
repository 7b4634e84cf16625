#include "solver/weighted_l1/uncertainty_bound.h"

#include <algorithm>
#include <array>

namespace leakbound {
namespace {

// Covers the rounding in the sums of entropies.
constexpr double kRoundingError = 1e-10;

// The most that I(S;U) can be when the outputs' mean l1 distance is at most `distance`. The
// relative entropy's f is convex and zero at 1, so on each side it lies below its chord to the
// furthest lift, and each side has half of the distance.
double most_leakage_at(const Source& source, double distance) {
  const Divergence f = Divergence::relative_entropy();
  double lowest = 1;
  double highest = 1;
  double raw = 0;
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    lowest = source.lifts[x].size() < source.secrets() ? 0 : lowest;
    for (const auto& [s, lift] : source.lifts[x]) {
      lowest = std::min(lowest, lift);
      highest = std::max(highest, lift);
      raw += source.mass[x] * source.secret_prior[s] * lift * std::log(lift);
    }
  }
  const auto chord = [&](double lift) {
    return lift == 1 ? 0 : f.value(lift) / std::abs(lift - 1);
  };
  return std::min(raw, distance / 2 * (chord(lowest) + chord(highest)));
}

// H(T|S), taking T and S to be independent given the input. The output depends on the input alone,
// so how T and S are really coupled changes neither I(T;U) nor the leakage.
double uncertainty_given_secret(const Source& source) {
  Mixture by_secret(source.secrets());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    for (const auto& [s, lift] : source.lifts[x]) {
      by_secret[s].push_back({x, source.mass[x] * source.secret_prior[s] * lift});
    }
  }
  return uncertainty(source, by_secret);
}

// With two secret values, an input leans one way or the other by |P(s|x) - P(s)|.
struct Lean {
  double slope = 0;   ///< per unit of mass
  double amount = 0;  ///< times the input's mass
};

// The entropy of the output in which two inputs' leans cancel, per unit of cancelled lean.
double pair_cost(double a, double b) { return std::log1p(b / a) / b + std::log1p(a / b) / a; }

// The least H(X|U) for two secret values when the outputs' mean l1 distance is at most `distance`.
// Entropy is concave, so nothing is lost by splitting outputs into single inputs and pairs whose
// leans cancel, and each side may leave distance / 4 of its lean in single inputs. The cost of a
// pair falls as either slope grows, so the gentlest leans are left over, and its mixed derivative
// is positive, so the rest are best matched from the steepest of one side to the gentlest of the
// other.
double least_paired_uncertainty(const Source& source, double distance) {
  std::array<std::vector<Lean>, 2> sides;
  const std::uint32_t rare = source.secret_prior[0] < source.secret_prior[1] ? 0 : 1;
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    double lift = 0;
    for (const auto& entry : source.lifts[x]) {
      lift = entry.index == rare ? entry.value : lift;
    }
    const double slope = source.secret_prior[rare] * std::abs(lift - 1);
    sides[lift > 1 ? 0 : 1].push_back({slope, slope * source.mass[x]});
  }
  for (auto& side : sides) {
    std::stable_sort(side.begin(), side.end(),
                     [](const Lean& a, const Lean& b) { return a.slope < b.slope; });
    // A little more is left over, which covers the rounding in the leans.
    double single = distance / 4 + 1e-14 * source.secret_prior[rare];
    for (Lean& lean : side) {
      const double taken = std::min(lean.amount, single);
      lean.amount -= taken;
      single -= taken;
    }
    std::erase_if(side, [](const Lean& lean) { return lean.amount == 0; });
  }
  auto& [up, down] = sides;
  std::reverse(down.begin(), down.end());
  double nats = 0;
  while (!up.empty() && !down.empty()) {
    const double amount = std::min(up.back().amount, down.back().amount);
    nats += amount * pair_cost(up.back().slope, down.back().slope);
    for (auto& side : sides) {
      side.back().amount -= amount;
      if (side.back().amount == 0) {
        side.pop_back();
      }
    }
  }
  return nats;
}

}  // namespace

UncertaintyBound least_weighted_uncertainty(const Source& source, const Region& stated,
                                            std::size_t max_outputs) {
  const auto outputs = static_cast<double>(max_outputs);
  const double entropy = target_entropy(source);
  const double raw = uncertainty(source, identity_mixture(source));
  UncertaintyBound best{raw, "what the useful columns themselves keep"};
  const auto consider = [&](double nats, const char* from) {
    if (nats - kRoundingError > best.nats) {
      best = {nats - kRoundingError, from};
    }
  };
  consider(entropy - std::log(outputs), "the cap on outputs");
  // I(T;U) <= I(S;U) + I(T;U|S) <= I(S;U) + I(T;X|S)
  consider(entropy - most_leakage_at(source, outputs * stated.level) -
               (uncertainty_given_secret(source) - raw),
           "the most that the capped outputs can tell about the secret");
  if (source.secrets() == 2 && !source.has_target()) {
    consider(least_paired_uncertainty(source, outputs * stated.level),
             "the optimum when only the outputs' mean distance is bounded");
  }
  return best;
}

}  // namespace leakbound
