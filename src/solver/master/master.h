#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <unordered_set>
#include <vector>

#include "solver/core/pricer.h"
#include "solver/core/program.h"

namespace leakbound {

/// A second limit on a mean over the outputs, of a measure that may have either sign. It is in the
/// units of the divergence, and goes only with Shape::kAverage.
struct SideLimit {
  std::function<double(const Sparse& posterior)> measure;
  double most = 0;
};

/// The linear program that mixes known posteriors q_u into the prior at least uncertainty:
///
///     minimise    sum_u w_u H(T | q_u)
///     subject to  sum_u w_u q_u(x) = P(x)          for each input x
///                 sum_u w_u D(q_u) <= level        for Shape::kAverage only
///                 sum_u w_u measure(q_u) <= most   with a SideLimit only
///
/// It starts from a feasible mixture, so there is an answer at every moment. Row x is divided by
/// P(x) and each column by its largest entry, so that the entries are those of the kernel, and the
/// tolerance means the same for a rare value as for a common one.
class Master {
 public:
  virtual ~Master() = default;

  /// Returns false when the program could already use this posterior.
  virtual bool add(const Sparse& posterior) = 0;
  /// Adds the columns that the master can find by itself, and returns whether there were any.
  virtual bool extend(Budget& /*budget*/) { return false; }
  /// Returns whether the optimum over the known posteriors was reached. If not, the mixture is
  /// still feasible, and the prices are the last good ones.
  bool solve(Budget& budget);
  /// Brings the mixture to full precision.
  void refine();

  [[nodiscard]] const Mixture& mixture() const { return mixture_; }
  [[nodiscard]] const Prices& prices() const { return prices_; }
  /// The price of one unit of the side limit's measure.
  [[nodiscard]] double side_price() const { return side_price_; }
  /// Posteriors whose reduced cost is zero, to search from.
  [[nodiscard]] virtual Mixture basis() const = 0;

 protected:
  Master(const Source& source, const Region& region, Mixture start, SideLimit side);

  /// Every pivot reads every column, so those furthest from entering are let go. Pricing finds them
  /// again if they come to matter.
  virtual void drop_unpromising() = 0;
  [[nodiscard]] virtual Mixture read_mixture() const = 0;

  /// The entries in the input rows of a column that has these masses.
  [[nodiscard]] Sparse input_entries(Sparse masses) const;
  /// The entries, of either sign, in the rows that limit a mean, per unit of weight.
  [[nodiscard]] Sparse mean_entries(const Sparse& posterior) const;
  /// The weight at which those entries add up to 1 in size.
  [[nodiscard]] static double weight_to_fill(const Sparse& entries);
  /// The objective counts in nats times this, so that a typical column costs about 1.
  [[nodiscard]] double scale() const { return static_cast<double>(source_.inputs()); }

  const Source& source_;
  Region region_;
  GrowingProgram program_;

 private:
  Mixture mixture_;
  Prices prices_;
  SideLimit side_;
  double side_price_ = 0;
  bool is_from_program_ = false;
};

/// The master that suits the source.
std::unique_ptr<Master> make_master(const Source& source, const Region& region,
                                    const Mixture& start, const SideLimit& side = {});

/// The master with one column for each posterior.
class PosteriorMaster : public Master {
 public:
  PosteriorMaster(const Source& source, const Region& region, const Mixture& start,
                  const SideLimit& side = {});

  bool add(const Sparse& posterior) override;
  [[nodiscard]] Mixture basis() const override;

 private:
  struct Column {
    Sparse posterior;
    double capacity;  // The greatest weight that it can have; its variable is a share of this.
    std::uint64_t key;
  };

  void drop_unpromising() override;
  [[nodiscard]] Mixture read_mixture() const override;

  std::vector<Column> columns_;
  std::unordered_set<std::uint64_t> keys_;
};

}  // namespace leakbound
