#include "solver/search/simple_bounds.h"

#include <algorithm>
#include <numeric>

#include "solver/polytope/boxed_simplex.h"

namespace leakbound {
namespace {

// Covers the rounding of sums of entropies.
constexpr double kRounding = 1e-10;

// The most that I(S;U) can be. Each value's lift averages to 1 over the outputs, so by convexity
// its part is greatest when the lift is always at an end of its range.
double most_leakage(const Source& source, const Region& region) {
  const Divergence relative_entropy = Divergence::relative_entropy();
  double nats = 0;
  double top = 1;
  for (const double prior : source.secret_prior) {
    const auto [lowest, highest] = region.lift_range(prior);
    top = std::max(top, highest);
    if (lowest < highest) {
      nats += prior *
              ((highest - 1) * relative_entropy.value(lowest) +
               (1 - lowest) * relative_entropy.value(highest)) /
              (highest - lowest);
    }
  }
  if (region.shape == Region::Shape::kBall || region.shape == Region::Shape::kAverage) {
    nats = std::min(nats, region.level * region.divergence.relative_entropy_per_unit(top));
  }
  if (region.shape == Region::Shape::kRatio && region.lowest > 0) {
    // An output's relative entropy is greatest when each lift is at an end of the allowed ratio.
    // The best division of the prior between the ends gives k - 1 - ln k, where k = e / (exp(e) -
    // 1) and e is the logarithm of the ratio.
    const double log_ratio = -std::log(region.lowest);
    const double k = log_ratio / std::expm1(log_ratio);
    nats = k > 0 ? std::min(nats, k - 1 - std::log(k)) : nats;
  }
  return nats;
}

// I(T;S), taking the two as independent given the input. The problem sees only how each depends on
// the input, so any such coupling gives a valid bound.
double shared_information(const Source& source) {
  std::vector<Sparse> by_secret(source.secrets());
  for (std::uint32_t x = 0; x < source.inputs(); ++x) {
    for (const auto& [s, lift] : source.lifts[x]) {
      by_secret[s].push_back({x, source.mass[x] * lift * source.secret_prior[s]});
    }
  }
  return target_entropy(source) - uncertainty(source, by_secret);
}

// The largest share that an input can have in any output, even if the rest could be made of any
// secret values at all. The rest does best to fill the lowest lifts to a common level.
class LargestShare {
 public:
  LargestShare(const Source& source, const Region& region)
      : prior_(source.secret_prior), region_(region), lifts_(source.secrets()) {}

  double operator()(Sparse own) {
    constexpr int kHalvings = 18;
    std::sort(own.begin(), own.end(), [](Entry a, Entry b) { return a.value > b.value; });
    // others_[k] is the prior of the values after the first k, summed so that nothing cancels.
    std::vector<double> absent = prior_;
    for (const Entry& entry : own) {
      absent[entry.index] = 0;
    }
    others_.assign(own.size() + 1, sum(to_sparse(absent)));
    for (std::size_t k = own.size(); k-- > 0;) {
      others_[k] = others_[k + 1] + prior_[own[k].index];
    }
    double allowed = 1 / std::max(own[0].value, 1.0);
    double refused = 1;
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double middle = std::sqrt(allowed * refused);
      (allows(own, middle * (1 - 1e-9)) ? allowed : refused) = middle;
    }
    return refused;
  }

 private:
  bool allows(const Sparse& own, double share) {
    double level = 1;
    double excess = 0;
    std::size_t above = 0;
    for (; above < own.size() && share * own[above].value > level && others_[above + 1] > 0;
         ++above) {
      excess += prior_[own[above].index] * (share * own[above].value - 1);
      level = std::max(1 - excess / others_[above + 1], 0.0);
    }
    std::fill(lifts_.begin(), lifts_.end(), level);
    for (std::size_t k = 0; k < above; ++k) {
      lifts_[own[k].index] = share * own[k].value;
    }
    return region_.allows(lifts_, prior_);
  }

  const std::vector<double>& prior_;
  const Region& region_;
  std::vector<double> lifts_;
  std::vector<double> others_;
};

std::vector<double> ideal_shares(const Source& source, const Region& stated) {
  std::vector<double> shares(source.inputs(), 1);
  if (stated.several) {
    return shares;
  }
  std::transform(source.lifts.begin(), source.lifts.end(), shares.begin(),
                 LargestShare(source, stated));
  return shares;
}

Bound bound_from_shares(const Source& source, const std::vector<double>& shares) {
  double nats = 0;
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    nats -= source.mass[x] * std::log(shares[x]);
  }
  return {nats - kRounding, "the largest share that each value can have in a group"};
}

}  // namespace

Bound simple_bound(const Source& source, const Region& stated) {
  const double unavoidable = uncertainty(source, identity_mixture(source));
  Bound bound{std::max(unavoidable - kRounding, 0.0), "all that the mechanism reads"};
  if (stated.several) {
    return bound;
  }
  // I(T;U) <= I(T;X|S) + I(S;U)
  bound.improve(
      {unavoidable + shared_information(source) - most_leakage(source, stated) - kRounding,
       "what is independent of the secret, plus the most that may leak"});
  if (!source.has_target() && stated.is_per_output()) {
    bound.improve(bound_from_shares(source, ideal_shares(source, stated)));
  }
  return bound;
}

Bound largest_share_bound(const Source& source, const Region& stated, Budget& budget) {
  std::vector<double> shares = ideal_shares(source, stated);
  std::vector<std::size_t> order(source.inputs());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return source.mass[a] > source.mass[b]; });
  const Polytope polytope(source, stated);
  BoxedSimplex simplex(polytope);
  // Unequal traces of cost on the others keep the dual simplex method from stalling.
  std::vector<double> cost(polytope.stride);
  SearchRandom random(1);
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    cost[x] = -1e-6 * random.uniform() * polytope.input_scale[x];
  }
  for (auto x = order.begin(); x != order.end() && !budget.exhausted(); ++x) {
    const double trace = std::exchange(cost[*x], -polytope.input_scale[*x]);
    const double most = -simplex.minimise(cost, polytope.lower, polytope.upper, 0);
    shares[*x] = std::clamp(most, std::min(source.mass[*x], shares[*x]), shares[*x]);
    cost[*x] = trace;
    budget.spend(simplex.take_work());
    budget.report("proving the bound");
  }
  return bound_from_shares(source, shares);
}

}  // namespace leakbound
