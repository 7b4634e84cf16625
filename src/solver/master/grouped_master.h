#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "solver/master/master.h"

namespace leakbound {

/// The master for a source with map structure.
///
/// There a posterior is a few groups, each one target value with some mix of secret values. Its
/// cost and its lifts depend on the mixes, not on which target values fill them. So the program
/// has a row for each mix, a column for each pattern of mixes, and a column for each target value
/// that supplies a mix:
///
///     sum of the supplies of a mix = sum over patterns of weight * the mix's share
///
/// A few columns then stand for every combination of them, which one column per posterior would
/// have to find one by one.
class GroupedMaster : public Master {
 public:
  /// The problem has no costs, and its limits depend only on the lifts.
  GroupedMaster(MasterProblem problem, const Mixture& start);

  bool add(const Sparse& posterior, std::uint32_t /*value*/) override {
    return include(posterior, 0);
  }
  bool extend(Budget& budget) override;
  [[nodiscard]] Mixture basis() const override;

 private:
  // A supply has the shares of its inputs and one mix; a pattern has the shares of its mixes.
  struct Column {
    Sparse inputs;
    Sparse mixes;
    double capacity;
    std::uint64_t key;
  };

  bool include(const Sparse& posterior, double start_weight);
  std::uint32_t mix_of(const Sparse& inputs);
  bool include_column(Column column, const Sparse& other_entries, double cost, double start_weight);
  bool include_supply(Sparse inputs, std::uint32_t mix, double start_weight);
  [[nodiscard]] Sparse supply(std::size_t target, std::uint32_t mix) const;
  void drop_unpromising() override;
  [[nodiscard]] Mixture read_mixture() const override;

  std::size_t first_mix_row_;
  std::vector<std::vector<std::uint32_t>> targets_;
  std::vector<Sparse> mixes_;  // Shares of the secret values.
  std::vector<std::uint64_t> mix_keys_;
  std::map<std::uint64_t, std::uint32_t> mix_by_key_;
  std::vector<Column> columns_;
  std::map<std::uint64_t, std::size_t> column_by_key_;
};

}  // namespace leakbound
