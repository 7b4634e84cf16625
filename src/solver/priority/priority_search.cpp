#include "solver/priority/priority_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "solver/core/maps.h"
#include "solver/priority/ties.h"
#include "solver/search/branching.h"

namespace leakbound {

PrioritySearch::PrioritySearch(const PrioritySource& source, const Regions& regions,
                               double most_imbalance, const Mixture& start, unsigned threads)
    : source_(source),
      regions_(regions),
      master_(make_master(
          source.whole, regions.aimed, start,
          {[&source](const Sparse& q) { return source.imbalance(q); }, most_imbalance})),
      folded_(fold(source, regions.aimed, prices())),
      smooth_(folded_.source, regions, threads) {
  if (has_map_structure(source.whole)) {
    maps_ = std::make_unique<MapSearch>(source.whole, regions.aimed, threads);
  }
}

void PrioritySearch::offer(const Mixture& outputs) {
  for (const Sparse& output : outputs) {
    master_->add(normalised(output));
  }
}

PriorityPrices PrioritySearch::prices() const { return {master_->prices(), master_->side_price()}; }

bool PrioritySearch::add_best(Offer offer, const PriorityPrices& prices) {
  for (auto& [posterior, cost] : offer.candidates) {
    cost = reduced_cost(source_, regions_.aimed, prices, posterior);
  }
  std::erase_if(offer.candidates,
                [](const Candidate& found) { return !(found.reduced_cost < -kWorthAdding); });
  std::ranges::stable_sort(offer.candidates, {}, &Candidate::reduced_cost);
  // More than a few columns per row only slow the master, and each map brings rows of its own.
  const std::size_t most = maps_ ? 100 : 2 * source_.whole.inputs() + 50;
  std::size_t added = 0;
  for (const Candidate& candidate : offer.candidates) {
    added += added < most && master_->add(candidate.posterior) ? 1 : 0;
  }
  return added > 0;
}

Offer PrioritySearch::ties_near(const Offer& offer, Budget& budget) const {
  Mixture starts = master_->basis();
  for (const Candidate& candidate : offer.candidates) {
    starts.push_back(candidate.posterior);
  }
  const double allowed = budget.left() * kShareForOneRound;
  double work = 0;
  Offer ties;
  for (std::size_t i = 0; i < starts.size() && work < allowed && !budget.exhausted(); ++i) {
    if (Sparse tie = nearest_tie(source_, starts[i], work); !tie.empty()) {
      ties.candidates.push_back(
          {descended_tie(source_, regions_.aimed, master_->prices(), std::move(tie), work)});
    }
  }
  budget.spend(work);
  return ties;
}

bool PrioritySearch::price(const Mixture& starts, int stalls, Budget& budget) {
  const PriorityPrices now = prices();
  bool found = false;
  if (maps_) {
    // A new map leaves the imbalance as it was, so the plain search is right but for a constant.
    // Raising every price by more than that keeps it from discarding what would gain.
    const double rarest = *std::ranges::min_element(source_.second.secret_prior);
    Prices raised = now.plain;
    for (double& input : raised.inputs) {
      input -= now.imbalance * std::log(rarest);
    }
    found = add_best(maps_->price(raised, starts, stalls, budget), now);
  }
  PriorityPrices followed = now;
  if (source_.is_nested()) {
    // The price of imbalance then grows without end, and a search that follows it can hardly move.
    constexpr std::array kCeilings{4.0, 30.0, 300.0, HUGE_VAL};
    followed.imbalance =
        std::min(now.imbalance, (1 + now.plain.leakage) * kCeilings[rounds_++ % kCeilings.size()]);
  }
  folded_ = fold(source_, regions_.aimed, followed);
  budget.spend(300 * static_cast<double>(source_.whole.inputs()));
  Offer offer = smooth_.price(folded_.prices, starts, stalls, budget);
  if (source_.is_nested()) {
    found = add_best(ties_near(offer, budget), now) || found;
  }
  found = add_best(std::move(offer), now) || found;
  return master_->extend(budget) || found;
}

void PrioritySearch::run(Budget& budget, const Mixture& hints) {
  constexpr int kPatience = 8;
  constexpr int kMostIdle = 30;
  const double least_gain = 1e-7 * stakes(source_.whole);
  bool is_solved = !budget.exhausted() && master_->solve(budget);
  double best = uncertainty(source_.whole, mixture());
  Mixture starts = hints.empty() ? master_->basis() : hints;
  for (int stalls = 0, idle = 0;
       is_solved && stalls <= kPatience && idle < kMostIdle && !budget.exhausted();) {
    budget.report("searching");
    const bool found = price(starts, stalls, budget);
    is_solved = !found || master_->solve(budget);
    stalls = found ? 0 : stalls + 1;
    starts = master_->basis();
    const double now = uncertainty(source_.whole, mixture());
    idle = now < best - least_gain ? 0 : idle + 1;
    best = idle == 0 ? now : best;
  }
  master_->refine();
}

// The priority's row has a right-hand side of zero, so its price adds nothing to the dual value.
Bound PrioritySearch::prove(Budget& budget, Mixture& hints) const {
  const PriorityPrices now = prices();
  const Folded folded = fold(source_, regions_.stated, now);
  Branching proof = bound_by_branching(folded.source, folded.region, folded.prices, false, budget);
  hints = std::move(proof.hints);
  if (!(proof.uncertainty > 0)) {
    return {};
  }
  constexpr double kRounding = 1e-12;
  const double discount =
      dual_value(folded.source, folded.region, folded.prices) - proof.uncertainty + kRounding;
  return {dual_value(source_.whole, regions_.stated, now.plain) - discount / folded.scale,
          "branch and bound on the dual prices"};
}

}  // namespace leakbound
