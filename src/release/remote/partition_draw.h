#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "leakbound/arrow.h"
#include "leakbound/mechanism.h"
#include "leakbound/release.h"
#include "release/checks/row_order.h"
#include "release/draw/keyed_draw.h"
#include "release/draw/tag_sort.h"
#include "release/route/router.h"
#include "store/random.h"
#include "store/secret_key.h"

// What a release sends to the machines that hold the partitions of its table, and what they do.

namespace leakbound {

/// How to draw every partition. Its seed and key are as secret as a key file.
struct DrawRules {
  /// The router's columns, and then the id if there is one.
  Columns columns{};
  bool has_id = false;
  bool publish_id = false;
  bool shuffle = false;
  Unseen unseen = Unseen::kStop;
  // These five are copied from the Table.
  bool exact_text = false;
  std::optional<char> decimal_mark{};
  std::optional<std::string> survey_weight{};
  std::map<std::string, Cells> known_values{};
  Columns decimal_comma_columns{};
  /// Whether each partition is dealt its lines by the driver, in place of drawing them.
  bool is_exact = false;
  Digest seed{};
  std::optional<Digest> key{};

  /// Whether the output shows, by position or by id, where each row stood in the table.
  [[nodiscard]] bool shows_order() const { return !shuffle || publish_id; }
};

struct RemotePlan {
  Mechanism mechanism;
  DrawRules rules;
  /// Where the table has the rules' columns.
  std::vector<std::size_t> positions;
  /// The most groups of neighbouring partitions whose counts may be sent back apart. An exact draw
  /// needs the counts of each partition, so it allows no more partitions than this.
  std::uint64_t most_groups = 1;
};

/// What `first` and `second` of an Observation are.
enum class Topic : std::uint8_t {
  kTuple,      ///< A group of partitions, and the tag of a tuple that its rows hold.
  kLine,       ///< A line, and the tag of a tuple whose rows drew it.
  kOrder,      ///< The place, among watched_columns(), of one that a partition's order follows.
  kId,         ///< The two halves of an id's tag. These are not sent back: see kRepeats.
  kRepeats,    ///< Nothing. Its rows are the sum, over the observations of kId, of their rows less
               ///< one.
  kContent,    ///< A partition, and a digest of its rows in any order.
  kSequence,   ///< A partition, and a digest of its rows in their order.
  kHeld,       ///< For an exact draw, in place of kLine: a partition, and the tag of a tuple that
               ///< it holds.
  kDecimalIds  ///< Nothing. It says that notice_decimal_ids() found one.
};

/// A count that a partition contributes to the checks. All are 64 bits wide, like the columns in
/// which they travel.
struct Observation {
  std::uint64_t what = 0;
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  std::uint64_t rows = 0;
};

/// The rows of one tuple, in one partition, that an exact draw gives one line.
struct Allotment {
  std::uint64_t partition = 0;
  std::uint64_t tag = 0;
  std::uint64_t line = 0;
  std::uint64_t rows = 0;
};

/// Names a tuple of the router's columns alike on every machine.
std::uint64_t tuple_tag(const SecretKey& seed, const Cells& cells);

/// Draws the rows of one partition of a remote table. What is drawn depends on the rules, the
/// partition's number and its rows, but not on their order, which a retried task may not repeat:
/// with an id each person gets the same line, and without one each tuple gets the same lines.
class PartitionDraw {
 public:
  /// Reads `rows`, which have the rules' columns, once. Throws InputError as a release does.
  PartitionDraw(const Mechanism& mechanism, DrawRules rules, std::uint64_t partition,
                const std::shared_ptr<const ArrowSource>& rows);
  PartitionDraw(const PartitionDraw&) = delete;
  PartitionDraw& operator=(const PartitionDraw&) = delete;

  /// For an exact draw: hands the partition's own allotments, which must be for the very rows that
  /// were read, to those rows in a random order.
  void deal(std::span<const Allotment> allotments);

  /// The line of each row. An exact draw has none until deal().
  [[nodiscard]] const std::vector<std::uint32_t>& lines() const { return lines_; }
  /// The ids to publish, end to end, and where each begins and the last ends.
  [[nodiscard]] const std::string& id_text() const { return id_text_; }
  [[nodiscard]] const std::vector<std::uint64_t>& id_offsets() const { return id_offsets_; }

  /// Digests of the rows, in any order and in theirs.
  [[nodiscard]] std::uint64_t content() const { return content_; }
  [[nodiscard]] std::uint64_t sequence() const { return sequence_; }

  /// A random tag for each row. Sorted by them, the released rows are shuffled, and in the same way
  /// whatever their order was.
  [[nodiscard]] std::vector<Tag> shuffle_tags() const;

  /// For a table of `partitions`, whose counts are sent back in `groups` of neighbours.
  [[nodiscard]] std::vector<Observation> observations(std::uint64_t partitions,
                                                      std::uint64_t groups) const;

 private:
  struct Tuple {
    RowKind kind;
    std::uint64_t tag;
    std::uint64_t rows = 0;
  };

  void read(const std::shared_ptr<const ArrowSource>& rows);
  void add_rows(std::span<const std::size_t> tuples, const std::vector<std::string>& ids,
                const KeyedDraw* keyed);
  [[nodiscard]] std::map<std::uint64_t, std::vector<std::uint32_t>> rows_by_tag() const;
  void draw_without_ids();
  [[nodiscard]] std::vector<std::size_t> columns_that_order_follows(double false_alarms) const;
  [[nodiscard]] RandomKey key_for(std::string_view purpose) const;

  DrawRules rules_;
  std::uint64_t partition_;
  SecretKey seed_;
  RandomKey id_key_;
  Routes routes_;
  Router router_;
  RowOrder order_{1};
  std::vector<Tuple> tuples_;
  std::uint64_t content_ = 0;
  std::uint64_t sequence_ = 0;
  bool has_decimal_ids_ = false;
  // The rest have an element for each row, or none.
  std::vector<std::uint32_t> tuple_of_;
  std::vector<std::uint32_t> lines_;
  std::vector<Tag> id_tags_;
  std::string id_text_;
  std::vector<std::uint64_t> id_offsets_{0};
};

}  // namespace leakbound
