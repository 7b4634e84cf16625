#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "leakbound/coding.h"
#include "leakbound/counts.h"
#include "leakbound/criterion.h"

namespace leakbound {

/// What the weights of each kernel row sum to.
inline constexpr std::uint64_t kKernelDenominator = std::uint64_t{1} << 52U;

/// The outputs that one input can become, each with probability weight / kKernelDenominator.
struct KernelRow {
  Cells input;
  std::vector<std::uint32_t> outputs;
  std::vector<std::uint64_t> weights;

  bool operator==(const KernelRow& other) const = default;
};

namespace detail {

struct Learned;

struct LearnedPointer : std::shared_ptr<const Learned> {
  /// The name of a learned mechanism's one useful column says which encoder it has.
  bool operator==(const LearnedPointer& other) const {
    return (get() == nullptr) == (other.get() == nullptr);
  }
};

}  // namespace detail

/// A kernel and the bound that it claims. It can be audited, but only a Mechanism, which has been
/// certified, can be saved or applied.
struct MechanismSpec {
  Columns secret;
  Columns useful;
  Columns target;
  Criterion criterion;
  /// Names the cells of each kernel input: the kept and the useful columns, and with observed
  /// access the secret.
  Columns reads;
  /// Names the cells of each output.
  Columns columns;
  /// The exact text that is released, beside the kept columns.
  std::vector<Cells> outputs;
  std::vector<KernelRow> kernel;
  /// The rest are as in a Problem.
  Columns keep{};
  Coding coding{};
  std::optional<std::string> survey_weight{};
  std::optional<double> confidence{};
  Columns priority{};
  std::string method = "optimal";
  /// Null unless it was learned. `useful` then names a column of cells, which the functions that
  /// take a table and a mechanism work out from the table's own columns.
  detail::LearnedPointer learned{};
  /// These are as in a Problem too. The earlier mechanisms claim no bound here, and read the cells
  /// as `coding` gives them.
  Columns given{};
  bool separately = false;
  std::vector<MechanismSpec> after{};

  bool operator==(const MechanismSpec& other) const = default;
};

/// The columns to count in order to audit `spec`: each that it names, once.
Columns audited_columns(const MechanismSpec& spec);

}  // namespace leakbound
