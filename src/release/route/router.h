#pragma once

#include <cstddef>
#include <optional>
#include <tuple>
#include <vector>

#include "certify/later_table.h"
#include "coding/recoder.h"
#include "release/route/routes.h"

namespace leakbound {

/// All that a release needs to know about a row.
struct RowKind {
  std::size_t route = 0;
  /// Whether the guarantee covers it.
  bool covered = true;
  /// Coded. Empty when the row is not covered or the table lacks the secret.
  Cells secret{};

  bool operator<(const RowKind& other) const {
    return std::tie(route, covered, secret) < std::tie(other.route, other.covered, other.secret);
  }
};

/// Codes a table's cells and finds their route. It is slow, so ask once for each distinct tuple.
/// Safe to share between threads. The routes must outlive it.
class Router {
 public:
  /// `counted` must begin with spec.reads.
  Router(const Routes& routes, Columns counted);

  /// Throws InputError, naming the cell, for a row that is unseen when no policy covers it.
  [[nodiscard]] RowKind kind_of(const Cells& cells) const;
  /// The part of `counts` that the guarantee covers.
  [[nodiscard]] Counts covered(const Counts& counts) const;

  [[nodiscard]] const Routes& routes() const { return routes_; }
  [[nodiscard]] const Columns& counted() const { return counted_; }
  [[nodiscard]] bool has_secret() const { return !secret_.empty(); }

 private:
  /// Nothing for a cell that fits no bin, if a policy covers that.
  [[nodiscard]] std::optional<Cells> code(const Recoder& recoder, Cells cells) const;
  /// Throws InputError in place of returning false, when unseen rows stop the release.
  [[nodiscard]] bool was_sampled(const Cells& coded) const;
  [[nodiscard]] std::size_t route_of_uncovered(const Cells& cells) const;

  const Routes& routes_;
  Columns counted_;
  KernelLookup lookup_;
  Recoder all_recoder_;
  Recoder reads_recoder_;
  Recoder kept_recoder_;
  std::vector<std::size_t> reads_;
  std::vector<std::size_t> kept_;
  std::vector<std::size_t> secret_;
  SampledSecrets sampled_;
};

}  // namespace leakbound
