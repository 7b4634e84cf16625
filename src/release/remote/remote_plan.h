#pragma once

// What passes between a release and the machines that hold the partitions of its table.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/mechanism.h"
#include "leakbound/release.h"
#include "store/secret_key.h"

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
  /// The most groups of neighbouring partitions whose counts may be sent back apart.
  std::uint64_t most_groups = 1;
};

/// What `first` and `second` of an Observation are.
enum class Topic : std::uint8_t {
  kTuple,    ///< A group of partitions, and the tag of a tuple that its rows hold.
  kLine,     ///< A line, and the tag of a tuple whose rows drew it.
  kOrder,    ///< The place, among watched_columns(), of one that a partition's order follows.
  kId,       ///< The two halves of an id's tag. These are not sent back: see kRepeats.
  kRepeats,  ///< Nothing. Its rows are the sum, over the observations of kId, of their rows less
             ///< one.
  kContent,  ///< A partition, and a digest of its rows in any order.
  kSequence  ///< A partition, and a digest of its rows in their order.
};

/// A count that a partition contributes to the checks. All are 64 bits wide, like the columns in
/// which they travel.
struct Observation {
  std::uint64_t what = 0;
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  std::uint64_t rows = 0;
};

/// Names a tuple of the router's columns alike on every machine.
std::uint64_t tuple_tag(const SecretKey& seed, const Cells& cells);

}  // namespace leakbound
