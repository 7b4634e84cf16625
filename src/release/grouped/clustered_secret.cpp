// Each column has two tests. Small values, held by fewer than 30 rows, count when their holders'
// agreement on the secret is at least a tenth of the way from chance to complete. Larger values
// count when there are 20 of them and the agreement is six tenths of the way. Numbers and dates are
// compared with their neighbours, so an amount that merely rises with the secret does not count.

#include "release/grouped/clustered_secret.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/wording.h"
#include "coding/exposed_people.h"
#include "release/checks/partition_evidence.h"

namespace leakbound {
namespace {

/// So many small values of a number or a date, in order, are compared with each other.
constexpr std::size_t kNeighbourValues = 12;
/// The most that the chance can be of refusing a table whose secrets are dealt at random.
constexpr double kClusterFalseAlarms = 0.001;
/// Clusters matter when they account for as many people as the rule on exposed people allows.
constexpr double kShareOfTable = 0.02;
constexpr double kShareOfSecret = 0.1;
/// A value that is not small can be a cluster too, such as a village, while it holds less than this
/// share of the rows.
constexpr double kLargestClusterShare = 0.025;

/// Which values to take for clusters, and how alike their secrets must be.
struct ClusterKind {
  /// They have fewer rows than this.
  std::size_t size_limit;
  double least_agreement;
  /// Whether agreement is measured against the secret's variety in the whole table. A few large
  /// categories, or a threshold on an amount, then count for little.
  bool is_of_whole_table;
  std::size_t fewest_values;
};

/// From this agreement on, the rows that share a weight count as sharing another column too.
constexpr double kSharedAgreement = 0.5;
/// A weight cannot be traced to its holders among so many people.
constexpr std::uint32_t kLeastCrowd = 100;
/// The share of its holders that may be in smaller crowds.
constexpr double kMostTraced = 0.1;

/// Sums over the rows of one secret value whose useful value is small.
struct Agreement {
  double rows = 0;
  /// The share of a row's fellows that have its secret, less what chance would give.
  double excess = 0;
  /// What that would be if all of them had it.
  double most = 0;

  [[nodiscard]] double share() const { return most > 0 ? excess / most : 0; }
  [[nodiscard]] bool matters(double least_agreement, double of_rows) const {
    return share() >= least_agreement && share() * rows > of_rows;
  }
};

/// The secrets of the rows of each value, in sets of values that are compared with each other.
class ClusterTest {
 public:
  /// `rows_by_secret` are those of the whole table.
  ClusterTest(const HeldTable& table, const RowSets& holders,
              const std::vector<double>& rows_by_secret, ClusterKind kind)
      : table_(table),
        holders_(holders),
        rows_by_secret_(rows_by_secret),
        kind_(kind),
        by_secret_(rows_by_secret.size()) {}

  /// The large values among them serve only to say what chance would give.
  void compare(std::span<const std::uint32_t> values) {
    constexpr std::uint64_t kLarge = 0;
    // By kept cells, then by value and secret.
    std::map<std::uint32_t, std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t>>
        counts;
    for (const std::uint32_t value : values) {
      small_values_ += is_small(value) ? 1 : 0;
      const std::uint64_t part = is_small(value) ? value + std::uint64_t{1} : kLarge;
      for (const std::uint32_t row : holders_[value]) {
        ++counts[table_.kept.codes[row]][{part, table_.secrets.codes[row]}];
      }
    }
    for (const auto& [kept, stratum] : counts) {
      std::vector<PartitionCell>& cells = strata_.emplace_back();
      std::map<std::uint64_t, double> of_part;
      std::map<std::uint64_t, double> of_secret;
      double all = 0;
      for (const auto& [key, rows] : stratum) {
        cells.push_back({key.first, key.second, rows});
        for (double* sum : {&of_part[key.first], &of_secret[key.second], &all}) {
          *sum += static_cast<double>(rows);
        }
      }
      for (const PartitionCell& cell : cells) {
        if (cell.partition != kLarge && of_part[cell.partition] > 1) {
          const auto rows = static_cast<double>(cell.rows);
          add(cell.value, rows, (rows - 1) / (of_part[cell.partition] - 1),
              (of_secret[cell.value] - 1) / (all - 1));
        }
      }
    }
  }

  [[nodiscard]] bool is_small(std::uint32_t value) const {
    return holders_[value].size() < kind_.size_limit;
  }
  [[nodiscard]] const Agreement& overall() const { return all_; }

  /// Call it once.
  bool finds_clusters() {
    bool matters =
        all_.matters(kind_.least_agreement, kShareOfTable * static_cast<double>(table_.rows));
    for (std::size_t secret = 0; secret < by_secret_.size(); ++secret) {
      matters = matters || by_secret_[secret].matters(kind_.least_agreement,
                                                      kShareOfSecret * rows_by_secret_[secret]);
    }
    // Each column has two tests.
    return matters && small_values_ >= kind_.fewest_values &&
           evidence_of_partitioning(std::move(strata_)) >=
               std::log(2 * static_cast<double>(table_.useful.size()) / kClusterFalseAlarms);
  }

 private:
  void add(std::size_t secret, double rows, double alike, double by_chance) {
    const double usual = kind_.is_of_whole_table
                             ? rows_by_secret_[secret] / static_cast<double>(table_.rows)
                             : by_chance;
    for (Agreement* sums : {&by_secret_[secret], &all_}) {
      sums->rows += rows;
      sums->excess += rows * (alike - by_chance);
      sums->most += rows * (1 - usual);
    }
  }

  const HeldTable& table_;
  const RowSets& holders_;
  const std::vector<double>& rows_by_secret_;
  ClusterKind kind_;
  std::size_t small_values_ = 0;
  std::vector<std::vector<PartitionCell>> strata_;
  std::vector<Agreement> by_secret_;
  Agreement all_;
};

void compare_values(const ColumnScale& scale, const RowSets& holders, ClusterTest& test) {
  std::vector<std::uint32_t> in_order;
  std::vector<std::uint32_t> categories;
  for (std::uint32_t value = 0; value < holders.size(); ++value) {
    if (!scale.is_ranked || scale.ranks[value] == ColumnScale::kUnranked) {
      categories.push_back(value);
    } else if (test.is_small(value) && holders[value].size() > 1) {
      in_order.push_back(value);
    }
  }
  test.compare(categories);
  std::ranges::sort(in_order, {}, [&](std::uint32_t value) { return scale.ranks[value]; });
  const std::size_t sets = std::max<std::size_t>(in_order.size() / kNeighbourValues, 1);
  for (std::size_t set = 0; set < sets; ++set) {
    const std::size_t first = set * in_order.size() / sets;
    test.compare(std::span(in_order).subspan(first, (set + 1) * in_order.size() / sets - first));
  }
}

/// Whether the two rows of a pair have the same cell much more often than any two rows do.
bool is_shared_by(const std::vector<std::pair<std::uint32_t, std::uint32_t>>& pairs,
                  const HeldColumn& column) {
  double by_chance = 0;
  for (const std::uint32_t rows : rows_by_value(column)) {
    by_chance += std::pow(rows / static_cast<double>(column.rows()), 2);
  }
  const auto alike = std::ranges::count_if(pairs, [&](const auto& pair) {
    return column.codes[pair.first] == column.codes[pair.second];
  });
  return static_cast<double>(alike) / static_cast<double>(pairs.size()) - by_chance >=
         kSharedAgreement * (1 - by_chance);
}

/// Nobody knows a person's weight from elsewhere. A reader can only trace a weight to its holders
/// through the other cells that they share, such as a street, and only if few people have those.
bool can_be_traced(const HeldTable& table, const HeldColumn& weight, const RowSets& holders,
                   std::size_t size_limit) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> fellows;
  for (std::size_t value = 0; value < holders.size(); ++value) {
    const std::span<const std::uint32_t> rows = holders[value];
    for (std::size_t next = 1; next < rows.size() && rows.size() < size_limit; ++next) {
      fellows.emplace_back(rows[next - 1], rows[next]);
    }
  }
  std::vector<std::uint64_t> shared_cells(table.rows);
  for (const auto* columns : {&table.keep, &table.useful}) {
    for (const HeldColumn& column : *columns) {
      if (column.name != weight.name && is_shared_by(fellows, column)) {
        hash_rows({&column, 1}, shared_cells);
      }
    }
  }
  std::unordered_map<std::uint64_t, std::uint32_t> crowds;
  for (const std::uint64_t cells : shared_cells) {
    ++crowds[cells];
  }
  const auto in_small_crowds = std::ranges::count_if(
      fellows, [&](const auto& pair) { return crowds[shared_cells[pair.first]] < kLeastCrowd; });
  return static_cast<double>(in_small_crowds) > kMostTraced * static_cast<double>(fellows.size());
}

}  // namespace

std::vector<ClusteredColumn> find_clustered_columns(
    const HeldTable& table, const std::optional<std::string>& survey_weight) {
  std::vector<double> rows_by_secret(table.secrets.cells.size());
  for (std::size_t row = 0; row < table.rows; ++row) {
    ++rows_by_secret[table.secrets.codes[row]];
  }
  const auto large =
      static_cast<std::size_t>(kLargestClusterShare * static_cast<double>(table.rows));
  // In a short table, a value that one row in twenty holds is an ordinary category.
  const auto small = std::clamp<std::size_t>(table.rows / 20, kFewestHolders, kFewestAlikeHolders);
  const std::array<ClusterKind, 2> kinds = {{{.size_limit = small,
                                              .least_agreement = 0.1,
                                              .is_of_whole_table = false,
                                              .fewest_values = 0},
                                             {.size_limit = large,
                                              .least_agreement = 0.6,
                                              .is_of_whole_table = true,
                                              .fewest_values = 20}}};
  std::vector<ClusteredColumn> found;
  for (std::size_t number = 0; number < table.useful.size(); ++number) {
    const HeldColumn& column = table.useful[number];
    const std::vector<std::uint32_t> sizes = rows_by_value(column);
    for (const ClusterKind& kind : kinds) {
      if (sizes.size() < kind.fewest_values || std::ranges::none_of(sizes, [&](std::uint32_t rows) {
            return rows > 1 && rows < kind.size_limit;
          })) {
        continue;
      }
      const RowSets holders(column.codes, sizes.size());
      ClusterTest test(table, holders, rows_by_secret, kind);
      compare_values(table.scales[number], holders, test);
      if (test.finds_clusters() && (column.name != survey_weight ||
                                    can_be_traced(table, column, holders, kind.size_limit))) {
        found.push_back({column.name, static_cast<std::uint64_t>(test.overall().rows)});
        break;
      }
    }
  }
  return found;
}

std::string describe_clustering(const ClusteredColumn& column) {
  return fmt::format(
      "the few people who share a value of it often share their secret too, as households may ({})",
      counted(column.rows, "row"));
}

}  // namespace leakbound
