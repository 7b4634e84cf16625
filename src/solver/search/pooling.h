#pragma once

#include <vector>

#include "model/source.h"
#include "solver/search/partners.h"

namespace leakbound {

/// Inputs that say the same of the secret, and either the same of the target or each something of
/// their own, can be solved as one class and told apart again afterwards. Nothing is lost: the
/// least H(T|U) is the same for both sources.
class Pooling {
 public:
  explicit Pooling(const Source& source);

  /// One input per class.
  [[nodiscard]] const Source& pooled() const { return pooled_; }

  /// A mixture of the whole source as one of the classes. It leaks the same, and loses no more.
  [[nodiscard]] Mixture on_classes(Mixture mixture) const;

  /// Splits each output so that it holds one member of each of its classes. Any split is as good,
  /// so members that share the most of their `cells` go together. Without cells they go in order.
  [[nodiscard]] Mixture split(const Mixture& mixture, const CellCodes& cells) const;

 private:
  Source pooled_;
  std::vector<Sparse> members_;  // The masses of each class's inputs.
  std::vector<std::uint32_t> class_of_;
};

}  // namespace leakbound
