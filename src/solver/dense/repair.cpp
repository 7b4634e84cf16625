#include "solver/dense/repair.h"

#include <algorithm>
#include <optional>

namespace leakbound {
namespace {

// An output counts as inside up to this gauge, which leaves room for rounding.
constexpr double kInsideGauge = 1 - 1e-7;
constexpr double kAimedGauge = 1 - 1e-6;
constexpr double kMostLent = 0.5;

// The mean deviations of an output with these masses.
Eigen::VectorXd mean_deviations(const Eigen::MatrixXd& deviations, const Sparse& output) {
  Eigen::VectorXd total = Eigen::VectorXd::Zero(deviations.rows());
  for (const auto& [x, mass] : output) {
    total += mass * deviations.col(x);
  }
  return total / sum(output);
}

void rescale_to_source(const Source& source, Mixture& outputs) {
  std::vector<double> totals(source.inputs());
  for (const Sparse& output : outputs) {
    for (const auto& [x, mass] : output) {
      totals[x] += mass;
    }
  }
  for (Sparse& output : outputs) {
    for (auto& [x, mass] : output) {
      mass *= source.mass[x] / totals[x];
    }
  }
}

// Finds what each output should borrow from the others to come inside.
class Lending {
 public:
  Lending(const Eigen::MatrixXd& deviations, const LiftSet& set, const Mixture& outputs)
      : set_(set), points_(deviations.rows(), outputs.size()), lent_(outputs.size()) {
    for (const Sparse& output : outputs) {
      points_.col(std::ssize(weights_)) = mean_deviations(deviations, output);
      weights_.push_back(sum(output));
    }
  }

  // The share of each other output that output `u` takes.
  Sparse loans_for(Eigen::Index u, Budget& budget) {
    constexpr int kMostLoans = 6;
    Sparse loans;
    Eigen::VectorXd point = points_.col(u);
    double weight = weights_[u];
    for (int loan = 0; loan < kMostLoans && set_.gauge(point) > kInsideGauge; ++loan) {
      // Twice what a lender with no deviations at all would have to give.
      const double most = 2 * (set_.gauge(point) - kAimedGauge);
      const std::optional<std::uint32_t> lender = best_lender(point, most, weight);
      budget.spend(static_cast<double>(points_.size()));
      if (!lender) {
        break;
      }
      const double amount = least_amount(point, *lender, most);
      loans.push_back({*lender, amount * weight / weights_[*lender]});
      lent_[*lender] += loans.back().value;
      point = (point + amount * points_.col(*lender)) / (1 + amount);
      weight *= 1 + amount;
    }
    return loans;
  }

 private:
  // `amount` is the loan's mass per unit of the borrower's.
  double gauge_after(const Eigen::VectorXd& point, std::uint32_t lender, double amount) {
    trial_ = point + amount * points_.col(lender);
    return set_.gauge(trial_) / (1 + amount);
  }

  std::optional<std::uint32_t> best_lender(const Eigen::VectorXd& point, double amount,
                                           double weight) {
    std::optional<std::uint32_t> best;
    double least = set_.gauge(point) - amount / 100;
    for (std::uint32_t v = 0; v < weights_.size(); ++v) {
      if (lent_[v] + amount * weight / weights_[v] <= kMostLent) {
        if (const double gauge = gauge_after(point, v, amount); gauge < least) {
          least = gauge;
          best = v;
        }
      }
    }
    return best;
  }

  // It is `most` when no less will do.
  double least_amount(const Eigen::VectorXd& point, std::uint32_t lender, double most) {
    constexpr int kHalvings = 6;
    double too_little = 0;
    for (int halving = 0; halving < kHalvings; ++halving) {
      const double middle = (too_little + most) / 2;
      (gauge_after(point, lender, middle) <= kAimedGauge ? most : too_little) = middle;
    }
    return most;
  }

  const LiftSet& set_;
  Eigen::MatrixXd points_;  // The deviations of each output.
  std::vector<double> weights_;
  std::vector<double> lent_;  // The share of each output that others take.
  Eigen::VectorXd trial_;
};

// Each output with its loans is scaled as a whole, so that what it keeps of itself and what it
// lends add up to 1. No output lends over half, so each round at least halves the error in those
// scales.
Mixture with_loans(const Mixture& outputs, const std::vector<Sparse>& loans) {
  constexpr int kRounds = 60;
  std::vector<double> kept(outputs.size(), 1);
  for (int round = 0; round < kRounds; ++round) {
    std::vector<double> next(outputs.size(), 1);
    for (std::size_t u = 0; u < outputs.size(); ++u) {
      for (const auto& [lender, share] : loans[u]) {
        next[lender] -= kept[u] * share;
      }
    }
    kept = std::move(next);
  }
  Mixture mixed_outputs;
  for (std::size_t u = 0; u < outputs.size(); ++u) {
    Sparse output = outputs[u];
    for (const auto& [lender, share] : loans[u]) {
      output = added(std::move(output), scaled(outputs[lender], share));
    }
    mixed_outputs.push_back(scaled(std::move(output), kept[u]));
  }
  return mixed_outputs;
}

// The whole source has no deviations, so a share of it dilutes those of the merged outputs.
Mixture with_outsiders_merged(const Source& source, const Eigen::MatrixXd& deviations,
                              const LiftSet& set, Mixture outputs) {
  Mixture inside;
  Sparse merged;
  for (Sparse& output : outputs) {
    if (set.gauge(mean_deviations(deviations, output)) <= kInsideGauge) {
      inside.push_back(std::move(output));
    } else {
      merged.insert(merged.end(), output.begin(), output.end());
    }
  }
  if (merged.empty()) {
    return inside;
  }
  merged = compacted(std::move(merged));
  const double needed =
      sum(merged) *
      std::max(set.gauge(mean_deviations(deviations, merged)) / kInsideGauge - 1, 0.0);
  inside.push_back(added(std::move(merged), scaled(to_sparse(source.mass), needed)));
  for (Sparse& output : inside) {
    output = scaled(std::move(output), 1 / (1 + needed));
  }
  return inside;
}

}  // namespace

Mixture brought_inside(const Source& source, const LiftSet& set, Mixture outputs, Budget& budget) {
  const Eigen::MatrixXd deviations = deviations_of(source);
  rescale_to_source(source, outputs);
  Lending lending(deviations, set, outputs);
  std::vector<Sparse> loans;
  loans.reserve(outputs.size());
  for (Eigen::Index u = 0; u < std::ssize(outputs); ++u) {
    loans.push_back(lending.loans_for(u, budget));
  }
  return with_outsiders_merged(source, deviations, set, with_loans(outputs, loans));
}

}  // namespace leakbound
