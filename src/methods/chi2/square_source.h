#pragma once

#include "methods/chi2/spectrum.h"
#include "model/source.h"

namespace leakbound::chi2 {

/// A source with hidden access, as the paper's matrices.
struct SquareSource {
  /// Throws Unmet.
  explicit SquareSource(const Source& source);

  Matrix joint;
  Matrix target;
  Chi2Spectrum spectrum;
};

/// P(T|Y), or nothing when Y is its own target.
Matrix target_channel_of(const Source& source);

}  // namespace leakbound::chi2
