#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/arrow.h"
#include "leakbound/table.h"
#include "table/read/table_cache.h"

namespace leakbound {

class OpenTable;
struct Allotment;
struct Observation;
struct RemotePlan;

/// What to count of a remote table.
struct RemoteCount {
  std::vector<std::size_t> positions;
  /// One for each position, and then one for the sums.
  Columns names;
  /// The position of the weight column. Without one, rows are counted.
  std::optional<std::size_t> weight{};
  /// Of weights that are text.
  std::optional<char> decimal_mark{};
  bool whole_weights_only = false;
};

/// A table whose rows stay on other machines, as a Spark frame's do. Its open() throws, but for
/// columns that have been fetched. While it
/// waits for those machines it allows the interruptions of `cache`.
class RemoteSource : public ArrowSource {
 public:
  /// The combinations of the columns, each with its sum. One may come several times, with parts of
  /// its sum. A weight that is not valid comes in place of a sum, as it stands.
  [[nodiscard]] virtual std::shared_ptr<const ArrowSource> grouped(
      const RemoteCount& request, const TableCache& cache) const = 0;

  /// Has a PartitionDraw look at each partition, and adds up the rows of like observations. The
  /// source keeps the plan, to draw the same rows again when they are asked for.
  [[nodiscard]] virtual std::vector<Observation> rehearse(const RemotePlan& plan,
                                                          const TableCache& cache) const = 0;
  /// Follows rehearse() for an exact draw, with what each partition is to deal out.
  virtual void allot(const std::vector<Allotment>& allotments) const = 0;

  /// The same table with one more column, `name`, in which those machines work out each row's cell
  /// from the columns at `positions`. `encoder` is as a mechanism file has it.
  [[nodiscard]] virtual std::shared_ptr<const ArrowSource> with_cells(
      const std::string& encoder, const std::string& name,
      const std::vector<std::size_t>& positions, bool exact_text) const = 0;

  /// Brings these columns here, to be put in groups or learned from. The positions ascend.
  virtual void fetch(const std::vector<std::size_t>& positions, const TableCache& cache) const = 0;
  /// Has those machines find the groups of each packed part, and gives the results in order.
  [[nodiscard]] virtual std::vector<std::string> solve_parts(const std::vector<std::string>& parts,
                                                             const TableCache& cache) const = 0;
};

/// Null for a table that is read here.
const RemoteSource* remote_source_of(const Table& table);

/// A table of counts that stands in for the columns of a remote one.
Table grouped_table(const OpenTable& file, const Columns& columns, bool whole_weights_only);

/// Whether it is such a table, whose row numbers would mean nothing to the user.
bool is_grouped_table(const Table& table);

}  // namespace leakbound
