#pragma once

#include <optional>

#include "methods/l1/basis_program.h"

namespace leakbound::l1 {

/// fill() with one slot for each basis, each within an l1 distance of `level`. Few bases are ever
/// used, so it solves for some of them, and adds the others that the prices cannot rule out.
std::optional<Filling> fill_every_basis(const Source& source, const std::vector<L1Basis>& bases,
                                        double level, Budget& budget);

}  // namespace leakbound::l1
