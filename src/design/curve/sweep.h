#pragma once

#include <optional>
#include <vector>

#include "base/message.h"
#include "design/core/plan.h"
#include "leakbound/curve.h"

namespace leakbound {

/// Solves one problem at rising epsilons, and never lets the utility fall.
class Sweep {
 public:
  Sweep(const CodedProblem& coded, bool keep_mechanisms);

  /// Adds a point, at an epsilon above all the earlier ones.
  void advance(double epsilon, Control& control);

  /// A design from nothing, for the same columns.
  [[nodiscard]] Design design_of(const Problem& problem, Control& control) const;
  /// Gives the last point this mechanism if it is better. Returns false when it is for a weaker
  /// bound than the point's.
  bool offer(const Design& rival);

  /// Moves the points, and what is to be said about them, into `curve`. Throws the InputError of a
  /// method that applied at none of them.
  void finish(Curve& curve);

 private:
  std::optional<Design> solve(CurvePoint& point, Control& control);
  void keep_common_remarks(const Design& design);
  [[nodiscard]] CurveResult result_of(const Design& design) const;

  const CodedProblem& coded_;
  bool keep_mechanisms_;
  PreparedCounts prepared_;
  Trail trail_;
  std::vector<CurvePoint> points_;
  /// The best so far.
  std::optional<Design> carried_;
  /// Those that every design has had.
  std::vector<Message> notes_;
  std::vector<Message> warnings_;
  std::optional<Message> first_failure_;
};

}  // namespace leakbound
