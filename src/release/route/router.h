#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "certify/later_table.h"
#include "coding/recoder.h"
#include "leakbound/mechanism.h"
#include "leakbound/mechanism_spec.h"
#include "leakbound/release.h"

namespace leakbound {

/// One distinct row that a release can write.
struct Line {
  std::uint32_t stratum = 0;
  /// The first of the spec's outputs with this text; one past them for empty cells. The certificate
  /// takes outputs that read alike as one, so nothing in a release may tell them apart.
  std::uint32_t output = 0;

  auto operator<=>(const Line& other) const = default;
};

/// The lines that one input can become, in byte order of their cells.
struct Route {
  /// The coded cells that the mechanism reads. For unseen rows, the kept ones alone.
  Cells input;
  std::uint32_t stratum = 0;
  std::vector<std::uint32_t> lines{};
  /// Positive, with the sum kKernelDenominator.
  std::vector<std::uint64_t> weights{};
};

/// A mechanism laid out for drawing: a route for each kernel row, in the spec's order, then those
/// that the policy gives to unseen rows.
class Routes {
 public:
  Routes(Mechanism mechanism, Unseen policy);

  [[nodiscard]] const Counts& design_counts() const { return mechanism_.counts(); }
  [[nodiscard]] const MechanismSpec& spec() const { return mechanism_.spec(); }
  [[nodiscard]] Unseen policy() const { return policy_; }
  [[nodiscard]] const std::vector<Route>& all() const { return routes_; }
  /// In order of the kept cells, then of the spec's outputs.
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

  /// The route of a row that the kernel lacks, given its kept cells, coded. Not for Unseen::kStop.
  [[nodiscard]] std::size_t for_unseen(const Cells& kept) const;
  /// The same, when those too are unseen.
  [[nodiscard]] std::size_t for_unseen_stratum() const { return routes_.size() - 1; }

  [[nodiscard]] const Cells& kept_cells(std::uint32_t line) const;
  [[nodiscard]] const Cells& output_cells(std::uint32_t line) const;
  /// The kept cells, then the output's.
  [[nodiscard]] Cells cells(std::uint32_t line) const;

 private:
  [[nodiscard]] const Cells& output(std::uint32_t number) const;
  [[nodiscard]] std::uint32_t stratum_of(const Cells& kept) const;
  void add_unseen_routes(std::size_t seen_strata);
  [[nodiscard]] std::vector<std::map<std::uint32_t, double>> output_masses() const;
  void number_lines();

  Mechanism mechanism_;
  Unseen policy_;
  Cells blank_;
  /// The kept cells of the kernel's rows, sorted, and after them empty cells.
  std::vector<Cells> strata_;
  std::vector<Route> routes_;
  std::vector<Line> lines_;
};

/// Finds the kernel row for a row of a table. The spec must outlive it. All `cells` are coded, and
/// begin with those of spec.reads.
class KernelLookup {
 public:
  explicit KernelLookup(const MechanismSpec& spec);

  [[nodiscard]] std::optional<std::size_t> find(const Cells& cells) const;
  /// Throws InputError where find() gives nothing.
  [[nodiscard]] std::size_t row_for(const Cells& cells) const;
  /// Why find() gives nothing, naming the column to blame where there is one.
  [[nodiscard]] std::string describe_unseen(const Cells& cells) const;

 private:
  [[nodiscard]] Cells input_of(const Cells& cells) const;

  const MechanismSpec& spec_;
  std::map<Cells, std::size_t> rows_;
};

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
  /// Whether the table has all the columns that the bounds are about.
  [[nodiscard]] bool can_check_bound() const;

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
