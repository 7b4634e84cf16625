#pragma once

#include <cstdint>
#include <unordered_set>
#include <vector>

#include "solver/master/master.h"

namespace leakbound {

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
