#include "solver/pricers/polish.h"

#include <Eigen/Cholesky>
#include <algorithm>

namespace leakbound {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

// Each step replaces the entropy by its tangent, which lies above it, and the divergence by its
// quadratic model. For chi-squared the model is exact: the step is to the lowest point of an
// ellipsoid. Input 0 is kept the largest, and makes up the sum to 1.
class Polisher {
 public:
  Polisher(const Source& source, const Region& region, const Prices& prices, Sparse start)
      : source_(source), region_(region), prices_(prices), shares_(std::move(start)) {}

  /// Returns false at a local minimum.
  bool step() {
    if (!build_model()) {
      return false;
    }
    const VectorXd slope = cost_slope();
    const VectorXd downhill = model_.solve(slope);
    const double steepness = slope.dot(downhill);
    // The move is -(inward + reach * downhill), where reach is 1 over the multiplier.
    constexpr double kFurthest = 1e12;
    double reach = 1 / std::max(prices_.leakage, 1 / kFurthest);
    if (region_.shape == Region::Shape::kBall) {
      const double room = 2 * (region_.level - divergence_) + divergence_slope_.dot(inward_);
      reach = room > 0 ? std::min(std::sqrt(room / steepness), kFurthest) : 0;
    }
    multiplier_ = reach > 0 ? 1 / reach : 0;
    const VectorXd move = -(inward_ + reach * downhill);
    const std::size_t before = shares_.size();
    const double length = advance(move, reach * slope.dot(move));
    const double gain = std::abs(slope.dot(move)) * length;
    return shares_.size() < before || (length > 0 && gain > 1e-9);
  }

  /// One Newton step toward the boundary, by the shortest way.
  void restore() {
    if (build_model()) {
      const double excess = divergence_ - region_.level;
      advance(-inward_ * std::min(excess / divergence_slope_.dot(inward_), 1.0), 0);
    }
  }

  [[nodiscard]] Sparse posterior() const { return normalised(compacted(shares_)); }
  [[nodiscard]] double multiplier() const { return multiplier_; }
  [[nodiscard]] double work() const { return work_; }

 private:
  bool build_model() {
    const auto free = static_cast<Index>(shares_.size()) - 1;
    const auto secrets = static_cast<Index>(source_.secrets());
    if (free <= 0) {
      return false;
    }
    std::iter_swap(shares_.begin(),
                   std::max_element(shares_.begin(), shares_.end(),
                                    [](Entry a, Entry b) { return a.value < b.value; }));
    edges_.setZero(secrets, free);
    for (Index i = 0; i < free; ++i) {
      for (const auto& [s, lift] : source_.lifts[shares_[i + 1].index]) {
        edges_(s, i) = lift;
      }
    }
    for (const auto& [s, lift] : source_.lifts[shares_[0].index]) {
      edges_.row(s).array() -= lift;
    }
    lifts_ = lifts_of(source_, shares_);
    divergence_ = region_.divergence_of(lifts_, source_.secret_prior);
    VectorXd slope(secrets);
    VectorXd curvature(secrets);
    for (Index s = 0; s < secrets; ++s) {
      slope[s] = source_.secret_prior[s] * region_.divergence.slope(lifts_[s]);
      curvature[s] =
          source_.secret_prior[s] * region_.divergence.curvature(std::max(lifts_[s], 1e-12));
    }
    divergence_slope_ = edges_.transpose().lazyProduct(slope);
    const MatrixXd weighted = curvature.asDiagonal() * edges_;
    MatrixXd hessian = MatrixXd::Zero(free, free);
    hessian.triangularView<Eigen::Lower>() = edges_.transpose().lazyProduct(weighted);
    // Along a direction that leaves the lifts alone, the step then runs until a share is zero.
    hessian.diagonal() = hessian.diagonal().array() * (1 + 1e-12) + 1e-14 * region_.level;
    model_.compute(hessian);
    inward_ = model_.solve(divergence_slope_);
    work_ += 700 + static_cast<double>((180 + free * free) * (secrets + free)) / 3;
    return model_.info() == Eigen::Success && inward_.allFinite();
  }

  [[nodiscard]] VectorXd cost_slope() const {
    const Sparse targets = source_.has_target() ? targets_of(source_, shares_) : Sparse{};
    const auto slope_of = [&](const Entry& input) {
      double slope = -prices_.inputs[input.index];
      if (!source_.has_target()) {
        return slope - std::log(input.value);
      }
      for (const auto& [t, chance] : source_.targets[input.index]) {
        const auto target = std::lower_bound(targets.begin(), targets.end(), Entry{t, 0});
        slope -= target == targets.end() ? 0 : chance * std::log(target->value);
      }
      return slope;
    };
    const double first = slope_of(shares_[0]);
    VectorXd slope(edges_.cols());
    for (Index i = 0; i < slope.size(); ++i) {
      slope[i] = slope_of(shares_[i + 1]) - first;
    }
    return slope;
  }

  // Goes along `move` while the shares stay positive and the divergence plus the linear cost falls.
  double advance(const VectorXd& move, double linear_cost) {
    constexpr int kMostHalvings = 30;
    const auto change = [&](std::size_t i) {
      return i == 0 ? -move.sum() : move[static_cast<Index>(i) - 1];
    };
    double length = 1;
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      length = change(i) < 0 ? std::min(length, shares_[i].value / -change(i)) : length;
    }
    const VectorXd lift_change = edges_.lazyProduct(move);
    std::vector<double> lifts(lifts_.size());
    for (int halving = 0; halving < kMostHalvings; ++halving, length /= 2) {
      for (std::size_t s = 0; s < lifts.size(); ++s) {
        lifts[s] = std::max(lifts_[s] + length * lift_change[static_cast<Index>(s)], 0.0);
      }
      const double divergence = region_.divergence_of(lifts, source_.secret_prior);
      if (divergence + length * linear_cost <= divergence_ * (1 + 1e-12)) {
        for (std::size_t i = 0; i < shares_.size(); ++i) {
          const double share = shares_[i].value + length * change(i);
          shares_[i].value = share > 1e-12 * shares_[i].value ? share : 0;
        }
        std::erase_if(shares_, [](const Entry& entry) { return !(entry.value > 1e-200); });
        return length;
      }
    }
    return 0;
  }

  const Source& source_;
  const Region& region_;
  const Prices& prices_;
  Sparse shares_;   // In no particular order.
  MatrixXd edges_;  // The change in lifts per unit moved from input 0 to each other input.
  std::vector<double> lifts_;
  double divergence_ = 0;
  VectorXd divergence_slope_;
  VectorXd inward_;
  Eigen::LLT<MatrixXd> model_;
  double multiplier_ = 0;
  double work_ = 0;
};

}  // namespace

std::optional<Polished> polish(const Source& source, const Regions& regions, const Prices& prices,
                               Sparse start, double& work) {
  constexpr int kMostRestorations = 8;
  std::size_t steps_left = 25 + start.size();
  Polisher descent(source, regions.aimed, prices, normalised(std::move(start)));
  while (steps_left > 0 && descent.step()) {
    --steps_left;
  }
  std::optional<Polished> result;
  for (int restoration = 0; restoration < kMostRestorations && !result; ++restoration) {
    Sparse posterior = descent.posterior();
    if (posterior.empty()) {
      break;
    }
    if (regions.accepted.allows(lifts_of(source, posterior), source.secret_prior)) {
      const double cost = reduced_cost(source, regions.aimed, prices, posterior);
      result = {{std::move(posterior), cost}, descent.multiplier()};
    } else if (descent.multiplier() == 0) {
      break;
    } else {
      descent.restore();
    }
  }
  work += 500 + descent.work();
  return result;
}

}  // namespace leakbound
