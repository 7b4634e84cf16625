#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <functional>
#include <vector>

#include "certify/joint.h"
#include "certify/sample.h"
#include "leakbound/mechanism_spec.h"

namespace leakbound::certify {

/// P(output | input) = weight / kKernelDenominator
struct Arc {
  std::uint32_t input = 0;
  std::uint64_t weight = 0;
};

/// A kernel as a reader of the release meets it: outputs with equal cells are one output.
struct Channel {
  /// For each distinct output, the inputs of the table that can become it, each once.
  std::vector<std::vector<Arc>> arcs;
  /// For each output that the spec lists, the distinct output that it is.
  std::vector<std::uint32_t> distinct;
};

/// `spec` must be valid. Throws InputError when it has no row for an input of `joint`.
Channel make_channel(const Joint& joint, const MechanismSpec& spec);

/// Publishes each input as it is.
Channel identity_channel(const Joint& joint);

/// One output that can occur, in the table's unit of mass times kKernelDenominator.
struct Output {
  std::uint32_t index = 0;
  /// The secret values that it leaves possible. The others are its zero cells.
  std::vector<std::uint32_t> secrets;
  /// Indexed by secret value.
  std::vector<mpz_class> mass;
  mpz_class total;
};

/// Visits the outputs of positive probability in order, holding only one at a time.
void for_each_output(const Joint& joint, const Channel& channel,
                     const std::function<void(const Output&)>& visit);

/// While one exists, for_each_output() on its thread tells it how far the check has come. A check
/// has no other use for a caller's progress, so this spares every step of it a parameter.
class CheckWatcher {
 public:
  explicit CheckWatcher(std::function<void(double share)> report);
  CheckWatcher(const CheckWatcher&) = delete;
  CheckWatcher& operator=(const CheckWatcher&) = delete;
  ~CheckWatcher();

  void advance(double share_of_pass);

 private:
  std::function<void(double)> report_;
  CheckWatcher* outer_;
  double passes_ = 0;
};

/// The sum of all outputs' totals.
mpz_class total_output_mass(const Joint& joint);

/// The inputs of a kernel, numbered as its rows are.
Inputs inputs_of(const MechanismSpec& spec);

/// Like make_channel(), but on all the kernel's rows, whether a table has them or not. Each
/// output's arcs are in order of rising weight.
Channel whole_channel(const MechanismSpec& spec);

}  // namespace leakbound::certify
