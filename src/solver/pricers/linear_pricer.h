#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "solver/core/master_problem.h"

namespace leakbound {

/// Finds an allowed posterior of least cost, when each input costs as `costs` says and the limits
/// on means as `prices` do for an output of this value. It gives nothing in numerical trouble.
using CheapestPosterior = std::function<std::optional<Sparse>(
    const std::vector<double>& costs, const Prices& prices, std::uint32_t value, Budget& budget)>;

/// That search for a region of several bounds.
CheapestPosterior cheapest_in_region(const MasterProblem& problem);

/// Prices by linear programs alone, so it suits any convex set. With costs it finds the best
/// posterior of each value. Otherwise it is a local search, which follows tangents to the entropy.
class LinearPricer : public Pricer {
 public:
  /// The local search starts from each of `seeds` in turn too.
  LinearPricer(MasterProblem problem, CheapestPosterior cheapest, Mixture seeds);

  Offer price(const Prices& prices, const Mixture& starts, int stalls, Budget& budget) override;

 private:
  [[nodiscard]] std::optional<Candidate> cheapest(std::vector<double> costs, const Prices& followed,
                                                  std::uint32_t value, Budget& budget) const;
  [[nodiscard]] std::optional<Candidate> descend(Sparse start, const Prices& followed,
                                                 Budget& budget);
  [[nodiscard]] std::vector<double> shaken_tangent(const Sparse& output, double smoothing,
                                                   bool is_random);

  MasterProblem problem_;
  CheapestPosterior cheapest_;
  Mixture seeds_;
  SearchRandom random_;
  Sparse target_prior_;
  /// A degenerate master's prices jump between extremes, and then every search ends at the same few
  /// posteriors. So some searches follow their recent average.
  std::vector<double> steady_;
  std::size_t turn_ = 0;
};

/// For each input, the slope of H(T|u) at an output. At an absent target value that is infinite,
/// which would keep the value out for good, so each is taken to have the chance `added` more.
std::vector<double> entropy_tangent(const Source& source, const Sparse& output,
                                    std::vector<double> added);

}  // namespace leakbound
