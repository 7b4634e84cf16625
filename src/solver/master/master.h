#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_set>
#include <vector>

#include "solver/core/master_problem.h"
#include "solver/core/program.h"

namespace leakbound {

/// The linear program that mixes known posteriors q_u into the prior at the least cost:
///
///     minimise    sum_u w_u cost(q_u)                 H(T | q_u), or the cost of its moves
///     subject to  sum_u w_u q_u(x) = P(x)             for each input x
///                 sum_u w_u use(q_u) <= level         for each mean that is limited
///                 sum of w_u over u of value v = P(v) if the values must keep their masses
///
/// It starts from a feasible mixture, so there is an answer at every moment. Row x is divided by
/// P(x) and each column by its largest entry, so that the entries are those of the kernel, and the
/// tolerance means the same for a rare value as for a common one.
class Master {
 public:
  virtual ~Master() = default;

  /// Returns false when the program could already use this posterior.
  virtual bool add(const Sparse& posterior, std::uint32_t value) = 0;
  /// Adds the columns that the master can find by itself, and returns whether there were any.
  virtual bool extend(Budget& /*budget*/) { return false; }
  /// Returns whether the optimum over the known posteriors was reached. If not, the mixture is
  /// still feasible, and the prices are the last good ones.
  bool solve(Budget& budget);
  /// Brings the mixture to full precision.
  void refine();

  [[nodiscard]] const MasterProblem& problem() const { return problem_; }
  [[nodiscard]] double objective() const;
  /// With costs, it has one output for each value.
  [[nodiscard]] const Mixture& mixture() const { return mixture_; }
  [[nodiscard]] const Prices& prices() const { return prices_; }
  /// Posteriors whose reduced cost is zero, to search from.
  [[nodiscard]] virtual Mixture basis() const = 0;

 protected:
  Master(MasterProblem problem, Mixture start);

  /// Every pivot reads every column, so those furthest from entering are let go. Pricing finds them
  /// again if they come to matter.
  virtual void drop_unpromising() = 0;
  [[nodiscard]] virtual Mixture read_mixture() const = 0;

  /// The entries in the input rows of a column that has these masses.
  [[nodiscard]] Sparse input_entries(Sparse masses) const;
  /// The entries, of either sign, in the problem's other rows, per unit of weight.
  [[nodiscard]] Sparse mean_entries(const Sparse& posterior, std::uint32_t value = 0) const;
  /// The weight at which those entries add up to 1 in size.
  [[nodiscard]] static double weight_to_fill(const Sparse& entries);
  /// The objective counts in nats times this, so that a typical column costs about 1.
  [[nodiscard]] double scale() const { return static_cast<double>(source_.inputs()); }

  MasterProblem problem_;
  const Source& source_;
  GrowingProgram program_;

 private:
  std::vector<MasterProblem::Row> rows_;
  Mixture mixture_;
  Prices prices_;
  bool is_from_program_ = false;
};

/// The master that suits the problem. An empty `start` stands for the mechanism that says nothing.
/// With costs, a start has one output for each value.
std::unique_ptr<Master> make_master(MasterProblem problem, Mixture start);

/// The master with one column for each posterior.
///
/// When most columns give most inputs one same chance, such a column lists only its departures from
/// that level, which keeps the program sparse, and puts the level in a row of its own. One more
/// column carries the sum of the levels back to every input.
class PosteriorMaster : public Master {
 public:
  PosteriorMaster(MasterProblem problem, const Mixture& start);

  bool add(const Sparse& posterior, std::uint32_t value) override;
  [[nodiscard]] Mixture basis() const override;

 private:
  struct Column {
    Sparse posterior;
    double capacity;  // The greatest weight that it can have; its variable is a share of this.
    std::uint64_t key;
    std::uint32_t value = 0;
  };

  /// Takes the commonest chance out of the entries, and returns it.
  double take_level(Sparse& entries) const;

  void drop_unpromising() override;
  [[nodiscard]] Mixture read_mixture() const override;

  std::vector<Column> columns_;
  std::unordered_set<std::uint64_t> keys_;
  /// The first columns are never dropped, so that the program stays feasible.
  std::size_t lasting_ = 0;
};

}  // namespace leakbound
