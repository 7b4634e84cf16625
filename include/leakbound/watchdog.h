#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "leakbound/counts.h"
#include "leakbound/criterion.h"
#include "leakbound/design.h"
#include "leakbound/matrix.h"

// "α-Information-theoretic Privacy Watchdog and Optimal Privatization Scheme", whose X and Y are Y
// and U here. `joint` is P(S,Y) at any scale, and `alpha` is above 1 and may be infinite. A useful
// value of probability zero has lifts of 1 and needs no group. Bad input throws InputError.
//
// These work in floating point. design() builds the same groups as a certified mechanism.

namespace leakbound {

/// P(s|y) / P(s), in the shape of `joint`. It is 1 where s or y has probability zero.
Matrix lift_matrix(const Matrix& joint);

/// For each y, (Σ P(s) lift^α)^(1/α), which at infinity is the largest lift.
std::vector<double> alpha_lifts(const Matrix& joint, double alpha);

/// α / (α - 1) times the logarithm of the mean α-lift, and of the largest.
double sibson_information_nats(const Matrix& joint, double alpha);
double max_sibson_information_nats(const Matrix& joint, double alpha);

/// The most that either can be when no output's α-lift is above e^epsilon.
double sibson_bound_nats(double alpha, double epsilon);

/// A deterministic mechanism: for each output, the columns of `joint` that are released as it.
using Groups = std::vector<std::vector<std::size_t>>;

/// What releasing each value's group leaks and keeps.
struct Merging {
  /// One for each group.
  std::vector<double> log_alpha_lifts;
  double sibson_nats = 0;
  double max_sibson_nats = 0;
  /// I(Y;U)
  double information_nats = 0;
  /// The normalised mutual information loss, 1 - I(Y;U) / H(Y), or 0 when H(Y) is.
  double nmil = 0;
};

Merging measure_merging(const Matrix& joint, const Groups& groups, double alpha);

/// The values by decreasing α-lift.
std::vector<std::size_t> risk_order(const Matrix& joint, double alpha);

/// The paper's scheme. The merged output need not meet the bound.
struct WatchdogPartition {
  /// The values whose α-lift is above e^epsilon.
  std::vector<std::size_t> high_risk;
  /// Every other value alone, then the high-risk ones together.
  Groups groups;
  Merging merging;
};

WatchdogPartition watchdog_partition(const Matrix& joint, double alpha, double epsilon);

/// The paper's scheme when the first `merged_values` of risk_order() are the high-risk ones.
struct WatchdogStep {
  std::size_t merged_values = 0;
  /// The least epsilon that selects them. Absent when they are all the values.
  std::optional<double> epsilon{};
  double nmil = 0;
  double sibson_nats = 0;
  double max_sibson_nats = 0;
};

/// From merging none to merging all. Values of equal α-lift join in one step.
std::vector<WatchdogStep> watchdog_sweep(const Matrix& joint, double alpha);

/// The paper's partition, with the next riskiest values merged too until the bound holds. For
/// "alpha-lift", "max-lift" and "lift".
Groups watchdog_groups(const Matrix& joint, const Criterion& criterion);

/// Several merged groups that each meet the bound, and keep at least as much as watchdog_groups().
/// For any criterion but "mi" and "weighted-l1".
Groups subset_merging_groups(const Matrix& joint, const Criterion& criterion,
                             const DesignOptions& options = {});

/// What one useful value reveals when it is published as it stands.
struct ValueRisk {
  Cells value;
  double probability = 0;
  double log_alpha_lift = 0;
  /// The logarithms of its greatest lift and its least, which is -infinity if it rules a secret
  /// out.
  double log_max_lift = 0;
  double log_min_lift = 0;
  /// The secret value of the greatest lift, and its chance before and after.
  Cells raised_secret{};
  double prior = 0;
  double posterior = 0;
};

struct ValueRisks {
  /// By decreasing α-lift, and then by decreasing probability.
  std::vector<ValueRisk> values;
  double sibson_nats = 0;
  double max_sibson_nats = 0;
};

ValueRisks value_risks(const Counts& counts, const Columns& secret, const Columns& useful,
                       double alpha);

}  // namespace leakbound
