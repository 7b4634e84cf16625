#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "leakbound/audit.h"
#include "leakbound/counts.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound {

/// A well-formed mechanism file whose claim has not been checked.
struct MechanismFile {
  MechanismSpec spec;
  /// The counts that it was certified on. A file written by another tool may have none.
  std::optional<Counts> counts;
};

/// Throws InputError for a malformed file or a newer format version.
MechanismFile read_mechanism_file(const std::filesystem::path& path);

namespace detail {

/// Which outputs broke their bound, so that a design can mend them without checking again.
struct Refusal {
  std::vector<std::uint32_t> failing_outputs;
};

}  // namespace detail

/// A kernel that has passed the independent check. Immutable, and cheap to copy.
class Mechanism {
 public:
  /// Throws BoundError unless `spec` meets its criterion on `counts`.
  static Mechanism certify(const Counts& counts, MechanismSpec spec);
  static Mechanism certify(const Counts& counts, MechanismSpec spec, detail::Refusal& refusal);
  /// Reads a file and certifies it again on the counts stored in it.
  static Mechanism load(const std::filesystem::path& path);

  /// Both files disclose P(S|y), so only their owner may read them. A failure leaves any old file
  /// whole.
  void save(const std::filesystem::path& path) const;
  /// Writes P(Y|U) for each output, as CSV.
  void save_codebook(const std::filesystem::path& path) const;

  [[nodiscard]] const MechanismSpec& spec() const;
  /// The counts for which the bound is certified.
  [[nodiscard]] const Counts& counts() const;
  [[nodiscard]] const Audit& certificate() const;

 private:
  struct State;
  explicit Mechanism(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

}  // namespace leakbound
