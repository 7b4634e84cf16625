// Measures a released file as an attacker and a recipient would. An attack shows what can be done
// at the least, and proves nothing. docs/evaluate.md says how each figure is found.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "audit/evaluate/prediction.h"
#include "audit/evaluate/table_errors.h"

namespace leakbound {

/// Every column has a row for each person, in one order.
struct EvaluatedColumns {
  const Combinations& secrets;
  /// The true columns that the release stands for, and its own. Neither has the secret.
  std::vector<HeldColumn> truth{};
  std::vector<HeldColumn> released{};
  /// True columns that a reader knows.
  std::vector<HeldColumn> known{};
  std::optional<HeldColumn> target{};
};

struct Evaluation {
  /// The rows that the models were trained and judged on.
  std::size_t sampled_rows = 0;
  /// Of the secret: from the true row, from the person's released row, from the known columns, and
  /// from those and a released row that was looked up by them.
  std::optional<Measured> raw_auc{};
  std::optional<Measured> linked_auc{};
  std::optional<Measured> known_auc{};
  std::optional<Measured> lookup_auc{};
  /// The people whom those last two were measured on, and whether each is alone with their cells.
  std::size_t looked_up = 0;
  bool are_unique = false;
  /// Of the target, from the true row and from the released one.
  Prediction before{};
  Prediction after{};
  /// Absent when the two tables share no column.
  std::optional<TableErrors> errors{};
};

enum class Thoroughness { kQuick, kFull };

/// The same columns give the same figures, on any number of threads.
Evaluation evaluate_release(const EvaluatedColumns& columns, Thoroughness thoroughness,
                            Control& control);

}  // namespace leakbound
