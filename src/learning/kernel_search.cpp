// The search alternates between each output's posterior of the target and the best kernel for those
// posteriors. With k[x][u] the kernel, that is the linear program
//
//   minimise    the sum of k[x][u] * (the log-loss of input x's rows under output u's posterior)
//   subject to  the sum over u of k[x][u] = 1,   P(u) >= a floor,
//               q[s][u] = the sum over x of P(x|s) k[x][u]   is near the centre c[u].
//
// For the lifts and "l1" the centre is P(u). For "ldp" and "parity" it is free, and each secret
// value may be half of the bound away from it. Each value of the given columns has its own centres.

#include "learning/kernel_search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "solver/core/program.h"

namespace leakbound {
namespace {

/// The room that each kernel leaves, in standard errors. The test asks for about two.
constexpr std::array kRooms = {HUGE_VAL, 6.0, 4.25, 3.0, 2.0, 1.0, 0.0};
constexpr int kFirstAlternations = 4;
constexpr int kLaterAlternations = 2;
/// A steeper ratio than e to this would trouble the simplex method.
constexpr double kSteepestAim = 10;

bool bounds_pairs(CriterionId id) { return id == CriterionId::kParity || id == CriterionId::kLdp; }

/// Collects a program row by row, though the solver takes it column by column.
class KernelProgram {
 public:
  using Terms = std::vector<std::pair<std::size_t, double>>;

  /// Gives the first of `count` new variables.
  std::size_t add_variables(std::size_t count) {
    columns_.resize(columns_.size() + count);
    return columns_.size() - count;
  }
  void require_equal(const Terms& terms, double value) { add(terms, value, false); }
  void require_at_most(const Terms& terms, double value) { add(terms, value, true); }

  /// The values of the first variables, which are those that have `costs`. Empty after a failure.
  std::vector<double> solve(const std::vector<double>& costs, Control& control) && {
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      program_.add_column(std::move(columns_[column]), column < costs.size() ? costs[column] : 0);
    }
    Budget budget = Budget::silent(control, HUGE_VAL);
    std::vector<double> values(
        program_.solve(budget) == GrowingProgram::Outcome::kOptimal ? costs.size() : 0);
    for (std::size_t column = 0; column < values.size(); ++column) {
      values[column] = program_.value(column);
    }
    return values;
  }

 private:
  void add(const Terms& terms, double value, bool at_most) {
    for (const auto& [column, entry] : terms) {
      columns_[column].push_back({static_cast<std::uint32_t>(program_.rows()), entry});
    }
    program_.add_row(value, at_most);
  }

  GrowingProgram program_;
  std::vector<Sparse> columns_;
};

class KernelSearch {
 public:
  KernelSearch(const CellTable& table, const TestedBound& bound, std::size_t outputs)
      : table_(table),
        bound_(bound),
        id_(traits_of(bound.criterion).id),
        outputs_(outputs),
        chances_(table.cell_chances()) {
    for (const std::vector<double>& rows : table.by_cohort) {
      total_ += prior_.emplace_back(std::reduce(rows.begin(), rows.end()) + 1);
    }
    std::ranges::transform(prior_, prior_.begin(), [&](double rows) { return rows / total_; });
  }

  /// Runs of equal size, along the direction in which the inputs' classes differ most.
  [[nodiscard]] Matrix start() const {
    const std::vector<double> places = main_direction();
    std::vector<std::size_t> order(table_.inputs());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t input) { return places[input]; });
    Matrix kernel(table_.inputs(), std::vector<double>(outputs_));
    double before = 0;
    for (const std::size_t input : order) {
      const double share =
          std::reduce(table_.by_class[input].begin(), table_.by_class[input].end()) / total_;
      kernel[input][std::min(
          static_cast<std::size_t>((before + share / 2) * static_cast<double>(outputs_)),
          outputs_ - 1)] = 1;
      before += share;
    }
    return kernel;
  }

  /// Nothing when the program could not be solved.
  [[nodiscard]] std::optional<Matrix> improved(const Matrix& kernel, double room,
                                               Control& control) const {
    Matrix classes = table_.classes_by_output(kernel);
    std::vector<double> shares;
    for (std::vector<double>& rows : classes) {
      const double size = std::reduce(rows.begin(), rows.end());
      shares.push_back(std::max(size / total_, least_share()));
      // Half a row more of each class keeps every loss finite.
      std::ranges::transform(rows, rows.begin(), [&](double own) {
        return -std::log((own + 0.5) / (size + static_cast<double>(rows.size()) / 2));
      });
    }
    std::vector<double> costs;
    for (const std::vector<double>& rows : table_.by_class) {
      for (const std::vector<double>& losses : classes) {
        costs.push_back(std::inner_product(rows.begin(), rows.end(), losses.begin(), 0.0) / total_);
      }
    }
    KernelProgram program;
    program.add_variables(costs.size());
    const std::size_t first_chance = define_chances(program);
    for (std::size_t first = 0, end = 0; first < table_.cohorts(); first = end) {
      end = bound_.stratum_of(first).second;
      if (end - first > 1) {
        keep_near_centres(program, first_chance, shares, room, first, end);
      }
    }
    const std::vector<double> values = std::move(program).solve(costs, control);
    Matrix next;
    for (auto row = values.begin(); row != values.end(); row += std::ssize(shares)) {
      next.emplace_back(row, row + std::ssize(shares));
    }
    return next.empty() ? std::nullopt : std::optional(next);
  }

 private:
  /// A rare output is the hardest to certify, except under "parity".
  [[nodiscard]] double least_share() const {
    return (id_ == CriterionId::kParity ? 0.25 : 0.6) / static_cast<double>(outputs_);
  }

  /// Each input's place on the first axis of a correspondence analysis, by reciprocal averaging.
  [[nodiscard]] std::vector<double> main_direction() const {
    std::vector<double> of_class(table_.by_class.front().size());
    std::iota(of_class.begin(), of_class.end(), 0);
    std::vector<double> places(table_.inputs());
    for (int round = 0; round < 20; ++round) {
      std::vector<double> sums(of_class.size());
      std::vector<double> sizes(of_class.size(), 1e-9);
      for (std::size_t input = 0; input < places.size(); ++input) {
        const std::vector<double>& rows = table_.by_class[input];
        places[input] = std::inner_product(rows.begin(), rows.end(), of_class.begin(), 0.0) /
                        (std::reduce(rows.begin(), rows.end()) + 1e-9);
        for (std::size_t each = 0; each < rows.size(); ++each) {
          sums[each] += rows[each] * places[input];
          sizes[each] += rows[each];
        }
      }
      const double mean =
          std::reduce(sums.begin(), sums.end()) / std::reduce(sizes.begin(), sizes.end());
      std::ranges::transform(sums, sizes, of_class.begin(),
                             [&](double sum, double size) { return sum / size - mean; });
    }
    return places;
  }

  /// Adds q[s][u], and gives the first of them.
  std::size_t define_chances(KernelProgram& program) const {
    for (std::size_t input = 0; input < table_.inputs(); ++input) {
      KernelProgram::Terms row;
      for (std::size_t u = 0; u < outputs_; ++u) {
        row.emplace_back(input * outputs_ + u, 1);
      }
      program.require_equal(row, 1);
    }
    const std::size_t first = program.add_variables(table_.cohorts() * outputs_);
    for (std::size_t u = 0; u < outputs_; ++u) {
      KernelProgram::Terms minus_share;
      for (std::size_t s = 0; s < table_.cohorts(); ++s) {
        KernelProgram::Terms chance = {{first + s * outputs_ + u, -1}};
        for (std::size_t cell = 0; cell < table_.cells; ++cell) {
          chance.emplace_back(table_.input_of(cell, s) * outputs_ + u, chances_[s][cell]);
        }
        program.require_equal(chance, 0);
        minus_share.emplace_back(chance.front().first, -prior_[s]);
      }
      program.require_at_most(minus_share, -least_share());
    }
    return first;
  }

  /// What is left of `epsilon` for one secret value, once the room is taken off.
  [[nodiscard]] double aim(double epsilon, double error, double room) const {
    return std::isinf(room) ? 0
                            : std::clamp((bounds_pairs(id_) ? epsilon / 2 : epsilon) - room * error,
                                         0.0, kSteepestAim);
  }

  /// For the cohorts from `first` to before `end`, which share their given value.
  void keep_near_centres(KernelProgram& program, std::size_t first_chance,
                         const std::vector<double>& shares, double room, std::size_t first,
                         std::size_t end) const {
    const double of_stratum =
        end - first == prior_.size() ? 1 : std::reduce(prior_.data() + first, prior_.data() + end);
    const Criterion& bound = bound_.criterion;
    const std::size_t first_centre = program.add_variables(outputs_);
    const bool sums_excesses = id_ == CriterionId::kParity || id_ == CriterionId::kL1;
    const std::size_t first_excess =
        program.add_variables(sums_excesses ? (end - first) * outputs_ : 0);
    std::vector<KernelProgram::Terms> by_secret(end);
    KernelProgram::Terms centres;
    for (std::size_t u = 0; u < outputs_; ++u) {
      const std::size_t centre = centres.emplace_back(first_centre + u, 1).first;
      KernelProgram::Terms share = {{centre, -1}};
      KernelProgram::Terms distance = {
          {centre, -aim(bound.epsilon, bound_.error(first, shares[u]), room) / 2}};
      for (std::size_t s = first; s < end; ++s) {
        const std::size_t chance =
            share.emplace_back(first_chance + s * outputs_ + u, prior_[s] / of_stratum).first;
        if (sums_excesses) {
          const std::size_t excess =
              by_secret[s].emplace_back(first_excess + (s - first) * outputs_ + u, 1).first;
          program.require_at_most({{chance, 1}, {centre, -1}, {excess, -1}}, 0);
          distance.emplace_back(excess, prior_[s] / of_stratum);
          continue;
        }
        const double error = bound_.error(s, shares[u]);
        program.require_at_most(
            {{chance, 1},
             {centre, -std::exp(aim(bound.epsilon_upper.value_or(bound.epsilon), error, room))}},
            0);
        if (id_ != CriterionId::kMaxLift) {
          program.require_at_most(
              {{chance, -1},
               {centre, std::exp(-aim(bound.epsilon_lower.value_or(bound.epsilon), error, room))}},
              0);
        }
      }
      if (!bounds_pairs(id_)) {
        program.require_equal(share, 0);
      }
      if (id_ == CriterionId::kL1) {
        program.require_at_most(distance, 0);
      }
    }
    if (id_ == CriterionId::kParity) {
      program.require_equal(centres, 1);
      for (std::size_t s = first; s < end; ++s) {
        program.require_at_most(by_secret[s], aim(bound.epsilon, bound_.error(s, 0.5), room));
      }
    }
  }

  const CellTable& table_;
  const TestedBound& bound_;
  CriterionId id_;
  std::size_t outputs_;
  Matrix chances_;
  std::vector<double> prior_;
  double total_ = 0;
};

}  // namespace

std::pair<std::size_t, std::size_t> TestedBound::stratum_of(std::size_t cohort) const {
  const auto same = std::ranges::equal_range(strata, strata[cohort]);
  return {same.begin() - strata.begin(), same.end() - strata.begin()};
}

double TestedBound::error(std::size_t secret, double share) const {
  const auto [first, end] = stratum_of(secret);
  const double rows =
      static_cast<double>(std::reduce(sizes.data() + first, sizes.data() + end)) + 1;
  const double own = static_cast<double>(sizes[secret]) + 1;
  const double relative = std::sqrt(std::max(1 - share, 0.0) / share);
  switch (traits_of(criterion).id) {
    case CriterionId::kParity:
      return 0.5 / std::sqrt(2 * own);
    case CriterionId::kLdp:
      return relative / std::sqrt(2 * own);
    case CriterionId::kL1:
      return relative * 2 * (1 - 1 / static_cast<double>(end - first)) / std::sqrt(rows);
    default:
      return relative * std::sqrt(1 / own - 1 / rows);
  }
}

double TestedBound::allowance() const {
  return std::min({criterion.epsilon, criterion.epsilon_lower.value_or(criterion.epsilon),
                   criterion.epsilon_upper.value_or(criterion.epsilon)}) /
         (bounds_pairs(traits_of(criterion).id) ? 2 : 1);
}

std::vector<Matrix> bolder_kernels(const CellTable& table, const TestedBound& bound,
                                   std::size_t outputs, Control& control) {
  const KernelSearch search(table, bound, outputs);
  std::vector<Matrix> kernels;
  Matrix kernel = search.start();
  for (const double room : kRooms) {
    for (int round = 0; round < (kernels.empty() ? kFirstAlternations : kLaterAlternations);
         ++round) {
      std::optional<Matrix> next = search.improved(kernel, room, control);
      if (!next) {
        return kernels;
      }
      kernel = std::move(*next);
    }
    kernels.push_back(kernel);
  }
  return kernels;
}

}  // namespace leakbound
