#include "solver/master/column_generation.h"

#include <algorithm>

#include "solver/core/maps.h"

namespace leakbound {

namespace {

constexpr double kSlack = 1e-9;
constexpr int kWarmingRounds = 14;

// Cancels a negative reduced cost where that costs the dual value least.
void lower_scarcest_price(const Source& source, const Sparse& posterior, double cost,
                          Prices& prices) {
  const Entry scarcest =
      *std::min_element(posterior.begin(), posterior.end(), [&](Entry a, Entry b) {
        return source.mass[a.index] * b.value < source.mass[b.index] * a.value;
      });
  if (cost < 0) {
    prices.inputs[scarcest.index] += cost / scarcest.value - kSlack;
  }
}

}  // namespace

ColumnGeneration::ColumnGeneration(MasterProblem problem, const Region& accepted,
                                   const Mixture& start,
                                   std::vector<std::unique_ptr<Pricer>> pricers)
    : source_(problem.source),
      regions_{accepted, accepted, problem.region},
      master_(make_master(std::move(problem), start)),
      pricers_(std::move(pricers)),
      prices_(master_->prices()) {}

void ColumnGeneration::offer(const Mixture& outputs) {
  for (const Sparse& output : outputs) {
    if (!output.empty()) {
      master_->add(normalised(output), master_->problem().cheapest_value(output));
    }
  }
}

// A column that very little mass can use is within the simplex method's tolerance, however negative
// its reduced cost. Left so, it would draw every search to itself.
bool ColumnGeneration::solve(Budget& budget) {
  const bool is_solved = master_->solve(budget);
  prices_ = master_->prices();
  for (const Sparse& posterior : scarce_) {
    const double cost = master_->problem().reduced_cost(prices_, posterior);
    if (cost < -kWorthAdding / 2) {
      lower_scarcest_price(source_, posterior, cost, prices_);
    }
    budget.spend(100 + 30 * static_cast<double>(posterior.size()));
  }
  return is_solved;
}

bool ColumnGeneration::add(const Offer& offer) {
  // More than a few columns per row only slow the master, and each map brings rows of its own.
  const std::size_t most = has_map_structure(source_) ? 100 : 2 * source_.inputs() + 50;
  constexpr double kNegligibleGain = 1e-9;
  constexpr std::size_t kMostScarce = 5000;
  std::vector<const Candidate*> best;
  for (const auto& candidate : offer.candidates) {
    if (candidate.reduced_cost < -kWorthAdding) {
      best.push_back(&candidate);
    }
  }
  std::stable_sort(best.begin(), best.end(),
                   [](const auto* a, const auto* b) { return a->reduced_cost < b->reduced_cost; });
  std::size_t added = 0;
  for (const auto* candidate : best) {
    const Sparse& posterior = candidate->posterior;
    if (added == most ||
        !regions_.accepted.allows(lifts_of(source_, posterior), source_.secret_prior, 0)) {
      continue;
    }
    const bool is_scarce =
        master_->problem().costs.empty() &&
        -candidate->reduced_cost * capacity_of(source_, posterior) < kNegligibleGain &&
        scarce_.size() < kMostScarce && scarce_keys_.insert(key_of(posterior)).second;
    if (is_scarce) {
      scarce_.push_back(posterior);
    }
    added += master_->add(posterior, candidate->value) || is_scarce ? 1 : 0;
  }
  return added > 0;
}

void ColumnGeneration::warm_up(Budget& budget) { gather({}, 0, budget); }

void ColumnGeneration::resume(const Footing& footing, Budget& budget) {
  // The footing is then so far behind that moving it would waste the work.
  if (uncertainty(source_, mixture()) < uncertainty(source_, footing.mixture) - kSlack) {
    warm_up(budget);
    return;
  }
  // The moved basis stands in for the first, hottest rounds.
  constexpr int kRoundsLeft = 4;
  const Mixture moved = moved_basis(source_, regions_, footing, budget);
  for (const Sparse& posterior : moved) {
    master_->add(posterior, 0);
  }
  gather(moved, kWarmingRounds - kRoundsLeft, budget);
}

Footing ColumnGeneration::footing(Sparse part) const {
  return {std::move(part), mixture(), master_->basis(), prices_};
}

void ColumnGeneration::gather(const Mixture& known, int first_round, Budget& budget) {
  constexpr std::size_t kFewInputs = 40;
  constexpr double kCooling = 0.85;
  // The soft master has a price for only one mean.
  if (source_.inputs() <= kFewInputs || has_map_structure(source_) ||
      (regions_.aimed.several && !regions_.aimed.is_per_output())) {
    return;
  }
  const double end = budget.spent() + 0.6 * budget.left();
  SoftMaster soft(source_, regions_.aimed, master_->mixture());
  const auto add_if_allowed = [&](const Sparse& posterior) {
    if (regions_.accepted.allows(lifts_of(source_, posterior), source_.secret_prior)) {
      soft.add(posterior);
    }
  };
  for (std::uint32_t x = 0; x < source_.inputs(); ++x) {
    add_if_allowed({{x, 1}});
  }
  for (const Sparse& posterior : known) {
    soft.add(posterior);
  }
  double temperature = 0.07 * stakes(source_) * std::pow(kCooling, first_round);
  for (int left = kWarmingRounds - first_round;
       left > 0 && budget.spent() < end && !budget.exhausted(); --left) {
    budget.report("searching");
    soft.balance(temperature, budget);
    Budget round(budget.control(), (end - budget.spent()) / left / kShareForOneRound);
    for (const auto& candidate :
         pricers_[0]->price(soft.prices(temperature), soft.leaders(), 0, round).candidates) {
      add_if_allowed(candidate.posterior);
    }
    budget.spend(round.spent());
    temperature *= kCooling;
  }
  soft.balance(temperature, budget);
  for (const Sparse& posterior : soft.posteriors()) {
    master_->add(posterior, 0);
  }
}

void ColumnGeneration::run(Budget& budget, int patience, const Mixture& hints, double least_gain) {
  // Rounds that add columns but gain nothing are degenerate pivots, or noise in the prices.
  const int most_idle = least_gain > kExactly ? 8 + 2 * patience : 200;
  if (budget.exhausted() || !solve(budget)) {
    master_->refine();
    return;
  }
  Mixture starts = hints.empty() ? master_->basis() : hints;
  const double scale = master_->problem().costs.empty() ? stakes(source_) : 1;
  double best = master_->objective();
  // A solve that fails leaves the last good prices, and new columns often mend it.
  int failures_left = 2;
  for (int stalls = 0, idle = 0; stalls <= patience && idle < most_idle && !budget.exhausted();) {
    budget.report("searching");
    bool found = false;
    bool exhaustive = false;
    for (std::size_t i = 0; i < pricers_.size() && !found; ++i) {
      const Offer offer = pricers_[i]->price(prices_, starts, stalls, budget);
      found = add(offer);
      exhaustive = offer.floor.has_value();
    }
    found = master_->extend(budget) || found;
    if (found ? !solve(budget) && failures_left-- == 0 : exhaustive) {
      break;
    }
    stalls = found ? 0 : stalls + 1;
    starts = master_->basis();
    const double now = master_->objective();
    idle = now < best - least_gain * scale ? 0 : idle + 1;
    best = idle == 0 ? now : best;
  }
  master_->refine();
}

double dual_value(const Source& source, const Region& region, const Prices& prices) {
  double value = -prices.leakage * region.level;
  for (std::size_t limit = 0; region.several && limit < region.levels().size(); ++limit) {
    value -= prices.limits[limit] * region.levels()[limit];
  }
  double magnitude = -value;
  for (std::size_t x = 0; x < source.inputs(); ++x) {
    value += prices.inputs[x] * source.mass[x];
    magnitude += std::abs(prices.inputs[x]) * source.mass[x];
  }
  // Covers the rounding of this sum, of the masses, and of the reduced costs behind the prices.
  return value - 1e-12 * magnitude;
}

// Lowering every price by the worst violation gives a bound at once. But the master is careless
// with the prices of rare values, so it is far cheaper to lower only the scarcest input of each
// violated column.
double bound_from_prices(const Source& source, const Region& stated, Prices prices, Pricer& pricer,
                         Budget& budget) {
  constexpr int kMostRepairs = 12;
  // Under a mean, the tangents to the divergence err by more than this anyway.
  const double tolerance = stated.is_per_output()   ? 2 * kWorthAdding
                           : source.inputs() > 1000 ? 2e-4
                                                    : 1e-5;
  for (double& price : prices.inputs) {
    price -= kSlack;
  }
  double best = 0;
  for (int repair = 0; repair < kMostRepairs; ++repair) {
    const Offer offer = pricer.price(prices, {}, 0, budget);
    const double value = dual_value(source, stated, prices);
    if (!offer.floor || !(value > best)) {
      break;
    }
    best = std::max(best, value + std::min(*offer.floor, 0.0));
    if (*offer.floor > -tolerance || budget.exhausted()) {
      break;
    }
    const std::vector<double> before = prices.inputs;
    for (const auto& [posterior, cost, unused] : offer.candidates) {
      const double now = cost + dot(posterior, before) - dot(posterior, prices.inputs);
      lower_scarcest_price(source, posterior, now, prices);
    }
  }
  return best;
}

}  // namespace leakbound
